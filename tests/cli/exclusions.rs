//! Exclusions bind whatever the caller's environment says, and however large the request is.

use crate::world::*;

#[test]
fn a_tilde_means_the_accounts_home_the_mints_and_the_callers() {
    let world = World::new();
    let account = nix::unistd::User::from_uid(nix::unistd::getuid())
        .unwrap()
        .unwrap()
        .dir;
    let agent = world.mint("--exclude '~/diary'");
    let moved = agent.with("HOME", world.path("elsewhere"));
    let server = world.serve();
    for caller in [moved.clone(), moved.mint("--parent"), moved.remote(&server)] {
        let reads = |path: &str| caller.decides(&format!("check --action fs.read --asset {path}"));
        for home in [
            account.display().to_string(),
            world.path("user"),
            world.path("elsewhere"),
        ] {
            assert_eq!(reads(&format!("{home}/diary/monday")), "excluded", "{home}");
        }
        assert_eq!(reads(&world.path("user/.ssh/id_ed25519")), "excluded");
        assert_eq!(reads(&world.path("site/diary")), "allowed");
    }
}

#[test]
fn the_phrase_does_not_depend_on_the_home() {
    let (world, preview) = (
        World::new(),
        format!("grant mint -q --dry-run {PUSH} --exclude '~/diary'"),
    );
    assert_eq!(
        world.ok(&preview),
        world.with("HOME", "/elsewhere").ok(&preview)
    );
}

#[test]
fn a_server_refuses_a_bounded_grant_over_the_home_that_it_is_told_of() {
    let world = World::new();
    let mint = json!({ "assets": ["/home/dev"], "home": "/home/dev" });
    let (status, error) = world
        .serve()
        .send(&world.with_token(""), "POST grants", &mint);
    assert!(
        status == 400 && error["error"].text().contains("whole home folder"),
        "{error}"
    );
}

#[test]
fn a_heavy_request_is_decided_rightly_and_a_heavier_one_is_refused() {
    let world = World::new();
    let server = world.serve();
    let deep = |n: usize| format!("{}/{}{n}", world.path("site"), "d/".repeat(400));
    let mut acts: Vec<_> = (0..999)
        .map(|n| json!({ "action": "fs.write", "path": deep(n) }))
        .collect();
    acts.push(json!({ "action": "fs.write", "path": format!("{}.key59", deep(0)) }));
    let exclusions: String = (0..60).map(|n| format!("--exclude '*.key{n}' ")).collect();
    let deepest = (0..8).fold(world.mint(&exclusions), |parent, _| parent.mint("--parent"));
    assert_eq!(
        server
            .send(&deepest, "POST check", &json!({ "acts": acts }))
            .1["reason"],
        "excluded"
    );

    let intricate = world.mint("--exclude '**/*a??????????????????????????/b'");
    let (status, error) = server.send(&intricate, "POST check", &json!({ "acts": acts }));
    assert_eq!((status, &error["hint"]), (400, &json!("split it")));
}

#[test]
fn a_search_finds_an_excluded_file_under_any_name_of_its_folder() {
    let world = World::new();
    world.sh("git init -q && git -c user.name=a -c user.email=a@example.com commit -qm a --allow-empty
        git worktree add -q ../linked && mkdir -p ../linked/conf ../linked/src && touch ../linked/conf/a.key");
    let agent = world.mint("--exclude 'conf/*.key'").within("linked");
    assert_eq!(agent.decides("check -- grep -r secret conf"), "excluded");
    assert_eq!(agent.decides("check -- grep -r secret src"), "allowed");
}
