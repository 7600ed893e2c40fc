//! Mappings, ACLs, limits and automatic queues.

use super::{TWO_QUEUES, problems, valid};

#[test]
fn mistakes_are_reported_at_their_line() {
    let flexible = "\"auto-queue-creation-v2.enabled\" = true\n\"auto-queue-creation-v2.template.capacity\" = 30";
    let legacy = "\"auto-create-child-queue.enabled\" = true\n\"leaf-queue-template.capacity\" = 130";
    for (top, of_last_queue, line, words) in [
        ("scheduler.queue-mappings = 'x:ann:a'", "", 1, "A mapping is `u:USER:QUEUE` or `g:GROUP:QUEUE`"),
        ("scheduler.queue-mappings = 'u:ann:c'", "", 1, "`c`, which does not exist and cannot be created"),
        ("scheduler.queue-mappings = 'u:ann:root.a.%user'", "", 1, "which is below a leaf"),
        ("scheduler.mapping-rule-format = 'json'\nscheduler.mapping-rule-json = '{'", "", 2, "are not JSON"),
        ("", "maximum-application-lifetime = 5\ndefault-application-lifetime = 9", 7, "tops its maximum, 5 s"),
        ("", "\"user-settings.ann.weight\" = 2", 6, "must be from 0 to 1, not 2"),
        ("", "acl_application_max_priority = '[user=ann max_priority=x]'", 6, "A priority ACL reads as"),
        ("", flexible, 7, "must have a weight"),
        ("", legacy, 7, "from 0 to 100, not 130"),
    ] {
        let found = problems(&format!("{top}\n{TWO_QUEUES}{of_last_queue}\n"));
        assert!(
            matches!(&found[..], [only] if only.starts_with(&format!("{line} ")) && only.contains(words)),
            "{found:?}"
        );
    }
}

#[test]
fn made_up_apps_come_from_users_whom_the_acls_let_in() {
    let closed =
        "hadoop.'yarn.acl.enable' = true\n[queues.root]\nacl_submit_applications = ' '\nacl_administer_queue = ' '\n";
    let scenario = valid(&format!("{closed}{TWO_QUEUES}acl_submit_applications = 'ann'\n"));
    assert_eq!(scenario.apps.len(), 1);
    assert!(scenario.users.iter().eq(["ann"]));
}

#[test]
fn a_parent_that_creates_queues_gets_two_made_up_apps() {
    let text = format!(
        "scheduler.queue-mappings = 'u:%user:root.b.%user'\n{TWO_QUEUES}\
         'auto-create-child-queue.enabled' = true\n'leaf-queue-template.capacity' = 50\n"
    );
    assert_eq!(valid(&text).apps.len(), 3);
}
