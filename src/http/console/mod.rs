//! The console's routes. A page is drawn from the same operations as everything else, as the token in the cookie, and a form calls the REST routes.
//!
//! `site.rs` stands before all of it. `sign_in.rs` gives out the cookie, and `screens/` gathers what each page shows.

#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod routes;
mod screens;
mod sign_in;
mod site;
mod visit;

pub use routes::routes;
pub use site::Site;
