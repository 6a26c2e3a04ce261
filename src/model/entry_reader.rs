//! Reading an entry from its line.
//!
//! Serde holds an object whose `type` may stand anywhere in memory, twice over. We write that field before the
//! event's own, so our lines are read in one pass, in half the time.

use super::{Entry, event::ByType};
use serde::de::{
    self, DeserializeSeed, Deserializer, MapAccess, Visitor,
    value::{BorrowedStrDeserializer, MapAccessDeserializer, MapDeserializer},
};

const HEAD: [&str; 4] = ["seq", "prev", "at", "type"];

impl Entry {
    /// Whatever the one pass cannot read, the general way reads or explains.
    pub fn read(line: &[u8]) -> serde_json::Result<Self> {
        let line = str::from_utf8(line).map_err(de::Error::custom)?;
        in_one_pass(line).map_or_else(|| serde_json::from_str(line), Ok)
    }
}

fn in_one_pass(line: &str) -> Option<Entry> {
    let mut json = serde_json::Deserializer::from_str(line);
    json.deserialize_map(InOrder)
        .ok()
        .filter(|_| json.end().is_ok())
}

struct InOrder;

impl<'de> Visitor<'de> for InOrder {
    type Value = Entry;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an entry")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entry, A::Error> {
        fn next<'de, A: MapAccess<'de>, T: de::Deserialize<'de>>(
            map: &mut A,
            name: &'static str,
        ) -> Result<T, A::Error> {
            if map.next_key()? == Some(name) {
                map.next_value()
            } else {
                Err(de::Error::missing_field(name))
            }
        }
        let [seq, prev, at, kind] = HEAD;
        let (seq, prev, at) = (
            next(&mut map, seq)?,
            next(&mut map, prev)?,
            next(&mut map, at)?,
        );
        let event = (
            next::<_, &str>(&mut map, kind)?,
            MapAccessDeserializer::new(Rest(map)),
        );
        let event = ByType::deserialize(MapAccessDeserializer::new(MapDeserializer::new(
            [event].into_iter(),
        )))?;
        Ok(Entry {
            seq,
            prev,
            at,
            event,
        })
    }
}

/// The event's own fields. A second `type` among them would make the line another entry to another reader.
struct Rest<A>(A);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Rest<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        match self.0.next_key::<&str>()? {
            Some(key) if HEAD.contains(&key) => Err(de::Error::custom("a field is given twice")),
            key => key
                .map(|key| seed.deserialize(BorrowedStrDeserializer::new(key)))
                .transpose(),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.0.next_value_seed(seed)
    }
}
