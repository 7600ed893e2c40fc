//! What a valid file means.

use headroom_scenario::edit::Document;
use headroom_scenario::{Action, load};
use headroom_scheduler::settings::{AppOrder, Capacity, ChildOrder, QueueState};
use headroom_scheduler::{AppId, NodeId, PartitionId, RackId, Resources};

use crate::{problems, valid};

#[test]
fn a_workload_gets_its_defaults_and_is_numbered_by_submit_time() {
    let scenario = valid(
        r#"
        nodes = [{ count = 2 }, { rack = "far", memory = "1.5GB", vcores = 2 }]
        [[apps]]
        name = "late"
        submit = "1m 30s"
        am = false
        blacklist = ["n2", "far"]
        tasks = [{ hosts = ["n3", "n1", "n3"], racks = ["far"], duration = 250 }]
        [[apps]]
        name = "early"
        am.memory = "2GB"
        [[apps.tasks]]
        [[events]]
        kill-app = "late"
        "#,
    );
    assert_eq!((scenario.duration, scenario.heartbeat_interval), (3_600_000, 1000));
    assert_eq!(scenario.nodes[NodeId(1)].size, Resources::new(8192, 8));
    assert_eq!((scenario.nodes[NodeId(2)].size, scenario.nodes[NodeId(2)].rack), (Resources::new(1536, 2), RackId(1)));
    let [early, late] = &*scenario.apps else { panic!() };
    assert_eq!((&*early.name, &*early.queue, early.master), ("early", "default", Some(Resources::new(2048, 1))));
    let task = &early.tasks[0];
    assert_eq!((task.count, task.size, task.duration), (1, Resources::new(1024, 1), None));
    assert_eq!((task.priority, task.stage, task.relax_locality), (1, 1, true));
    assert_eq!((late.submit, late.master, late.tasks[0].duration), (90_000, None, Some(250)));
    assert_eq!((&late.blacklisted_hosts[..], &late.blacklisted_racks[..]), (&[NodeId(1)][..], &[RackId(1)][..]));
    assert_eq!(late.tasks[0].hosts, [NodeId(2), NodeId(0)]);
    assert_eq!(scenario.events[0].action, Action::KillApp(AppId(1)));
}

#[test]
fn queues_inherit_as_in_hadoop() {
    let text = r#"
        scheduler = { user-limit-factor = 3, maximum-am-resource-percent = 0.5 }
        [queues.root]
        ordering-policy = "priority-utilization"
        [queues."root.z"]
        capacity = 70
        maximum-capacity = -1
        disable_preemption = true
        state = "stopped"
        user-limit-factor = 9
        [queues."root.z.kept"]
        capacity = "3w"
        [queues."root.z.open"]
        capacity = "1w"
        disable_preemption = false
        ordering-policy = "fair"
        "ordering-policy.fair.enable-size-based-weight" = true
        [queues."root.a"]
        capacity = 30
        "#;
    let root = valid(text).settings.root;
    let [z, a] = &root.children[..] else { panic!() };
    let [kept, open] = &z.children[..] else { panic!() };
    assert_eq!((&*z.name, &*a.name, z.child_order), ("z", "a", ChildOrder::PriorityUtilization));
    assert_eq!(z.shares[PartitionId::DEFAULT].maximum_percent, 100.0);
    assert_eq!(kept.shares[PartitionId::DEFAULT].capacity, Capacity::Weight(3.0));
    assert_eq!((kept.preemption_disabled, open.preemption_disabled, a.preemption_disabled), (true, false, false));
    assert_eq!((kept.state, a.state), (QueueState::Stopped, QueueState::Running));
    assert_eq!((kept.user_limit_factor, kept.maximum_am_share), (3.0, 0.5));
    assert_eq!(open.app_order, AppOrder::Fair { size_based_weight: true });
}

#[test]
fn a_queue_has_nothing_of_a_label_that_it_has_no_key_for() {
    let scenario = valid(
        r#"
        nodes = [{}, { label = "gpu" }]
        labels.gpu.exclusive = false
        [queues."root.ml"]
        capacity = 50
        default-node-label-expression = "gpu"
        accessible-node-labels.gpu = { capacity = 100, maximum-am-resource-percent = 0.3 }
        [queues."root.etl"]
        capacity = 50
        accessible-node-labels = []
        "#,
    );
    let (gpu, root) = (PartitionId(1), &scenario.settings.root);
    assert!(scenario.settings.labels_enabled && !scenario.partitions[gpu].exclusive);
    let shares = [root, &root.children[0], &root.children[1]].map(|queue| queue.shares[gpu]);
    assert_eq!(shares.map(|share| share.accessible), [true, true, false]);
    assert_eq!(shares.map(|share| share.capacity), [100.0, 100.0, 0.0].map(Capacity::Percent));
    assert_eq!(shares.map(|share| share.maximum_percent), [100.0, 100.0, 0.0]);
    assert_eq!(shares.map(|share| share.maximum_am_share), [0.1, 0.3, 0.0]);
    assert_eq!(root.children[0].default_label.as_deref(), Some("gpu"));
}

#[test]
fn spellings_of_one_file_mean_the_same() {
    let plain = valid("[preemption]\nenabled = true\nmonitoring_interval = 2000\n[[nodes]]\nmemory = \"8GB\"\n");
    for text in [
        "\u{feff}[preemption]\r\nenabled = \"TRUE\"\r\nmonitoring_interval = 2_000.0\r\n[[nodes]]\r\nmemory = 8192",
        "nodes = [{ memory = '8 gb' }]\n[hadoop.yarn.resourcemanager]\nscheduler.monitor.enable = true\n\
         \"monitor.capacity.preemption.monitoring_interval\" = \" 0x7d0 \"",
    ] {
        assert!(valid(text) == plain, "{text}");
    }
}

#[test]
fn what_is_missing_is_supplied_and_said() {
    let loaded = load("hadoop.\"yarn.nodemanager.resource.memory-mb\" = 32768");
    let notes: Vec<_> = loaded.problems.iter().map(|problem| &problem.message).collect();
    assert_eq!(
        notes,
        [
            "No nodes are given, so there are 10, each with 32 GB and 16 vcores.",
            "No queues are given, so there is one, `root.default`.",
            "No apps are given, so one is made up.",
        ]
    );
    let empty = valid("nodes = []\napps = []");
    assert!(empty.nodes.is_empty() && empty.apps.is_empty());
}

#[test]
fn supplied_queues_are_those_that_the_apps_name() {
    let text =
        r#"apps = [{ name = "1", queue = "root.p.x" }, { name = "2", queue = "x" }, { name = "3", queue = "y" }]"#;
    let root = valid(text).settings.root;
    assert_eq!(root.children.iter().map(|queue| &queue.name).collect::<Vec<_>>(), ["p", "y"]);
    assert_eq!(root.children[0].children[0].name, "x");
    assert_eq!(problems(text), [""; 0]);
}

#[test]
fn writing_out_the_supplied_parts_changes_nothing() {
    for text in
        ["", "# Mine\nduration = \"5m\"\n[queues.root]\npriority = 1\n", "[[apps]]\nname = 'a'\nqueue = 'q \"1\"'"]
    {
        let (loaded, mut document) = (load(text), Document::parse(text).unwrap());
        document.write_supplied(&loaded.supplied);
        let again = load(&document.to_string());
        assert_eq!(again.problems, [], "{document}");
        assert!(again.scenario == loaded.scenario, "{document}");
    }
}

#[test]
fn resources_attributes_and_constraints_have_three_spellings() {
    let spelt = |resources: &str, attributes: &str, constraints: &str| {
        valid(&format!(
            "scheduler.resource-calculator = 'org.apache.hadoop.yarn.util.resource.DominantResourceCalculator'
            nodes = [{{ resources = {resources}, attributes = {attributes} }}]
            apps = [{{ name = 'a', tasks = [{{ resources = 'fpga=1', constraints = {constraints} }}] }}]"
        ))
    };
    let scenario = spelt("{ fpga = 1, gpu = 4 }", "{ os = 'linux' }", "{ os = 'linux' }");
    assert_eq!(scenario, spelt("['fpga=1', 'gpu=4']", "['os=linux']", "['os=linux']"));
    assert_eq!(scenario, spelt("'fpga = 1, gpu = 4'", "'os = linux'", "'os = linux'"));
    assert_eq!(scenario.settings.custom_resources, ["fpga", "gpu"]);
    assert_eq!(scenario.nodes.first().unwrap().size.custom, [1, 4]);
    assert_eq!(scenario.apps[AppId(0)].tasks[0].size.custom, [1, 0]);
}

#[test]
fn added_nodes_are_numbered_in_the_order_in_which_they_join() {
    let scenario = valid(
        "nodes = [{ count = 2 }]
        events = [{ at = '9s', add-node = { rack = 'late' } }, { at = '5s', add-node = { count = 2 } }]",
    );
    let joins: Vec<_> = scenario.nodes.iter().map(|node| node.joins_at).collect();
    assert_eq!(joins, [None, None, Some(5000), Some(5000), Some(9000)]);
    assert_eq!(scenario.events[0].action, Action::AddNodes(vec![headroom_scheduler::NodeId(4)]));
}

#[test]
fn resources_and_constraints_that_cannot_work_are_named() {
    let error = |text: &str| {
        let problems = headroom_scenario::load(text).into_result().unwrap_err();
        problems.into_iter().find(|problem| problem.is_error()).unwrap().message
    };
    assert_eq!(error("nodes = [{ resources = 'gpu=1' }]"), "Custom resources need the dominant resource calculator.");
    let dominant = "scheduler.resource-calculator = 'org.apache.hadoop.yarn.util.resource.DominantResourceCalculator'";
    assert_eq!(
        error(&format!("{dominant}\nnodes = [{{ resources = 'a=1, b=1, c=1' }}]")),
        "A scenario may have at most 2 custom resources."
    );
    assert_eq!(
        error(&format!("{dominant}\nhadoop.'yarn.resource-types' = 'a'\nnodes = [{{ resources = 'b=1' }}]")),
        "`yarn.resource-types` does not list the resource `b`."
    );
    let handler = "yarn.resourcemanager.placement-constraints.handler";
    assert_eq!(
        error(&format!(
            "hadoop.'{handler}' = 'disabled'\napps = [{{ name = 'a', tasks = [{{ constraints = 'os!=bsd' }}] }}]"
        )),
        format!("Tasks with `constraints` need `{handler}` to be `scheduler`.")
    );
    assert_eq!(error("nodes = [{ attributes = 'linux' }]"), "`linux` is not of the form name=value.");
    assert_eq!(error("apps = [{ name = 'a', tasks = [{ resources = 'gpu=1' }] }]"), "No node has the resource `gpu`.");
    assert_eq!(
        error("apps = [{ name = 'a', tasks = [{ constraints = 'os=bsd', hosts = ['n1'] }] }]"),
        "Tasks with `constraints` cannot have `hosts` too."
    );
}
