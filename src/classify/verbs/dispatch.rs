//! Every verb that the tables may use, and the function that carries it out.

use super::scripts::Interpreter;
use crate::classify::{rules::call::Call, shell::word::Word, walker::Walker};

impl Walker<'_> {
    /// Carries out a verb on the words that its selector has picked.
    pub fn apply_verb(&mut self, verb: &str, picked: &[Word], call: &Call) {
        match verb {
            // wrappers.rs
            "run" => self.run_wrapped(picked),
            "forward" => self.run_forwarded(picked, call),
            "builtin" => self.run_program(picked),
            "again" => self.run_without_first_word(call),
            "sub" => self.run_subcommand(picked, call),
            "module" => self.run_module(picked),
            "contained" => self.run_in_container(picked, call),
            "options" => self.require_visible_options(picked),

            // scripts.rs
            "shell" => self.run_each_as_shell_code(picked),
            "shell-c" => self.run_shell_command_string(picked),
            "loop" => self.run_shell_code_repeatedly(picked),
            "eval" => self.run_eval(picked),
            "shell-file" => self.run_file_or_input(picked, Interpreter::Shell),
            "script" => self.run_file_or_input(picked, Interpreter::Other),
            "source" => self.run_sourced(picked),

            // tasks.rs
            "task" => self.run_tasks(picked),
            "package" => self.run_package_command(picked, call),
            "packages" => self.run_package_scripts(picked, call),

            // searches.rs
            "find" => self.run_find(call.words),
            "fd" => self.run_fd(call),
            "xargs" => self.run_xargs(picked, call),

            // files.rs
            "remove" => self.record_removal(picked),
            "copy" => self.record_copy(picked, call),
            "link" => self.record_link(picked, call),
            "mode" => self.record_mode_change(picked, call),
            "dd" => self.record_dd(picked),
            "mount" => self.record_mounts(picked),

            // requests.rs
            "query" => self.record_query(picked),
            "send-input" => self.record_sent_input(),
            "headers" => self.record_files_in_request(picked, call),
            "attach" => self.record_attachments(picked, call),
            "download" => self.record_downloads(picked),

            // shell_state.rs
            "cd" => self.run_cd(picked),
            "chdir" => self.enter_folders(picked),
            "assign" => self.assign_from_input(picked),
            "forget-folder" => self.scope.forget_folder(),
            "change-arguments" => self.scope.unsettle_arguments(picked),

            // These only note a change that later commands depend on.
            "change-identity" => self.changes.ledger_or_identity = true,
            "change-remote" => self.changes.push_destination = true,
            "change-branch" => self.changes.branch = true,
            "change-tags" => self.changes.tags = true,
            "change-wildcards" => self.changes.wildcard_options = true,

            // output.rs and migrations.rs
            "print" => self.output = self.output_of(picked, call),
            "migrate" => self.record_migration(call),

            // ../git/
            "checkout" => self.record_checkout(picked),
            "work-tree" => self.enter_work_tree(picked, call),
            "git-objects" => self.record_object_reads(picked, call),
            "git-config" => self.record_config_change(call),

            // ../languages/
            "sed" => self.read_sed_scripts(picked),
            "awk" => self.read_awk_programs(picked),
            "sql" => self.read_sql(picked, call),
            "inline" => self.read_inline_programs(picked),
            "patch" => self.read_patch(picked, call),

            _ => self.record_unknown_code(),
        }
    }
}
