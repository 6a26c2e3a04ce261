//! HTTP clients: what a request carries out, and which files it reads and writes.

use crate::classify::{record::Target, rules::call::Call, shell::word::Word, walker::Walker};

impl Walker<'_> {
    /// A query that is computed, or that takes a value from `@file`, can carry anything out.
    pub fn record_query(&mut self, parameters: &[Word]) {
        let may_carry_data = |word: &Word| !word.is_known() || word.text.contains('@');
        if parameters.iter().any(may_carry_data) {
            self.record_toward("net.send", Target::unknown());
        }
    }

    /// For a client that sends whatever is on its standard input.
    pub fn record_sent_input(&mut self) {
        if self.input.piped || self.input.text.is_some() || self.input.file.is_some() {
            self.record_toward("net.send", Target::unknown());
        }
    }

    /// A request that only fetches still sends any file that is put in a header, a cookie or a
    /// login.
    pub fn record_files_in_request(&mut self, addresses: &[Word], call: &Call) {
        let files = files_named_in_request(call);
        for file in &files {
            self.record_read(file);
        }
        if files.is_empty() && !call.words.iter().any(|word| word.holds_file_contents) {
            return;
        }
        // A computed address has been counted as sending already.
        for address in addresses.iter().filter(|address| address.is_known()) {
            self.record_toward("net.send", Target::named(address));
        }
    }

    /// Records a read of each file that is uploaded, as `@file` or with `--upload-file`.
    pub fn record_attachments(&mut self, data: &[Word], call: &Call) {
        let attached = data.iter().filter_map(|word| word.after('@'));
        for file in attached.chain(call.arguments.values("-T|--upload-file")) {
            self.record_read(&file);
        }
    }

    /// Records a write to the file that is named after the last part of each URL.
    pub fn record_downloads(&mut self, urls: &[Word]) {
        for url in urls {
            let before_query = url.text.split(['?', '#']).next().unwrap_or_default();
            let name = before_query.rsplit('/').next().unwrap_or_default();
            self.record_write(&url.with_text(&format!("./{name}")));
        }
    }
}

/// The files in curl's `-H @file` and `--variable name@file`, and in HTTPie's `Name:@file`.
fn files_named_in_request(call: &Call) -> Vec<Word> {
    let mut files = Vec::new();
    for header in call.arguments.values("-H|--header|--proxy-header") {
        files.extend(header.strip_prefix("@"));
    }
    let variables = call.arguments.values("--variable");
    for item in variables.iter().chain(call.rest.iter().skip(1)) {
        // In a URL, `@` follows a user's name.
        if !item.text.contains("://") {
            files.extend(item.after('@'));
        }
    }
    files
}
