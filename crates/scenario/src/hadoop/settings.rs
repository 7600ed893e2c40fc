//! The settings of the whole cluster.

use headroom_scheduler::Resources;
use headroom_scheduler::settings::{
    Balance, ByQueuePriority, Calculator, IntraQueue, IntraQueueOrder, LoadMeasure, Locality, NodeManager, NodeRules,
    PerHeartbeat, Placement, Preemption, QueueMode, QueuePolicy, Settings,
};

use super::capacities::{Ground, configured_labels};
use super::{Config, admission, multi_node, queues, releases};
use crate::catalog::{Setting, preemption, scheduler, yarn};
use crate::{Partition, ProblemKind};

/// The settings with which a ResourceManager starts. Meaningful only if no error was reported.
pub(crate) fn settings(config: &mut Config<'_>, partitions: &[Partition], resources: &[String]) -> Settings {
    let settings = read(config, partitions, resources, None);
    admission::check_targets(config, partitions, &settings);
    settings
}

/// For a refresh, `running` has the settings in force and the size of each partition.
pub(super) fn read(
    config: &mut Config<'_>,
    partitions: &[Partition],
    resources: &[String],
    running: Option<(&Settings, &[Resources])>,
) -> Settings {
    let with_blueprints = admission::templates::spell_out(config);
    let config =
        &mut Config { properties: with_blueprints.as_ref().unwrap_or(config.properties), problems: config.problems };
    let memory = allocation_bounds(config, &yarn::MINIMUM_MEMORY, &yarn::MAXIMUM_MEMORY);
    let vcores = allocation_bounds(config, &yarn::MINIMUM_VCORES, &yarn::MAXIMUM_VCORES);
    let calculator = match config.global(&scheduler::CALCULATOR, Setting::choice) {
        scheduler::DOMINANT_CALCULATOR => Calculator::Dominant,
        _ => Calculator::Memory,
    };
    if calculator == Calculator::Memory && !resources.is_empty() {
        let problem = ProblemKind::Refused.because("Custom resources need the dominant resource calculator.");
        let hint = format!("Set `{}` to \"{}\".", scheduler::CALCULATOR.key, scheduler::DOMINANT_CALCULATOR);
        config.report(scheduler::CALCULATOR.field(), problem.with_hint(hint));
    }
    let unbounded = std::array::from_fn(|kind| if kind < resources.len() { i64::MAX } else { 0 });
    let ground = Ground {
        labels: configured_labels(config),
        is_legacy: config.flag(&scheduler::LEGACY_MODE),
        calculator: running.map_or(calculator, |(old, _)| old.calculator),
        resources,
        maximum_allocation: Resources { custom: unbounded, ..Resources::new(memory.1, vcores.1) },
        partitions,
        sizes: running.map_or(&[], |(_, sizes)| sizes),
    };
    let was_legacy = running.map_or(ground.is_legacy, |(old, _)| old.queue_mode.was_legacy);
    let mut settings = Settings {
        release: config.release(),
        calculator,
        custom_resources: resources.to_vec(),
        minimum_allocation: Resources::new(memory.0, vcores.0),
        maximum_allocation: ground.maximum_allocation,
        maximum_applications: config.int(&scheduler::MAXIMUM_APPLICATIONS),
        global_queue_maximum_applications: config.int(&scheduler::QUEUE_MAXIMUM_APPLICATIONS),
        maximum_app_priority: config.int(&yarn::MAXIMUM_APP_PRIORITY),
        labels_enabled: config.flag(&yarn::LABELS_ENABLED),
        continue_looking: config.flag(&scheduler::CONTINUE_LOOKING),
        locality: Locality {
            node_delay: config.int(&scheduler::NODE_LOCALITY_DELAY),
            rack_additional_delay: config.int(&scheduler::RACK_LOCALITY_DELAY),
            rack_full_reset: config.flag(&scheduler::RACK_FULL_RESET),
        },
        per_heartbeat: PerHeartbeat {
            multiple_assignments: config.flag(&scheduler::MULTIPLE_ASSIGNMENTS),
            maximum_assignments: config.int(&scheduler::MAXIMUM_ASSIGNMENTS),
            maximum_off_switch_assignments: config.int(&scheduler::MAXIMUM_OFF_SWITCH),
        },
        multi_node: multi_node::read(config),
        preemption: monitor(config),
        placement: placement(config),
        node_manager: node_manager(config),
        policy: Default::default(),
        queue_mode: QueueMode { is_legacy: ground.is_legacy, was_legacy },
        stopped_paths: super::refresh::stopped_paths(config),
        admission: Default::default(),
        root: queues::tree(&mut Config { properties: config.properties, problems: config.problems }, &ground),
    };
    admission::read(config, &mut settings);
    releases::check_values(config, &settings, partitions);
    multi_node::warn_of_unsorted_leaves(config, &settings);
    settings
}

fn allocation_bounds(config: &mut Config<'_>, minimum: &Setting, maximum: &Setting) -> (i64, i64) {
    let (least, most) = (config.int(minimum), config.int(maximum));
    if least <= 0 {
        let message = format!("`{}` must be positive, not {least}.", minimum.key);
        config.report(minimum.field(), ProblemKind::Refused.because(message));
    } else if least > most {
        let written = if config.text(&maximum.field()).is_some() { maximum } else { minimum };
        let message = format!("`{}` is {least}, which is above `{}`, {most}.", minimum.key, maximum.key);
        config.report(written.field(), ProblemKind::Refused.because(message));
    }
    (least.into(), most.into())
}

fn monitor(config: &mut Config<'_>) -> Preemption {
    Preemption {
        enabled: config.flag(&preemption::ENABLED),
        lazy: config.flag(&scheduler::LAZY_PREEMPTION),
        observe_only: config.flag(&preemption::OBSERVE_ONLY),
        interval: config.millis(&preemption::INTERVAL_MS),
        wait_before_kill: config.millis(&preemption::WAIT_BEFORE_KILL),
        round_budget: config.number(&preemption::ROUND_BUDGET),
        dead_zone: config.number(&preemption::DEAD_ZONE),
        termination_factor: config.number(&preemption::TERMINATION_FACTOR),
        conservative_dominant: config.flag(&preemption::CONSERVATIVE_DOMINANT),
        select_for_reservations: config.flag(&preemption::SELECT_FOR_RESERVATIONS),
        count_reserved_as_pending: config.flag(&preemption::RESERVED_AS_PENDING),
        balance: Balance {
            enabled: config.flag(&preemption::BALANCE),
            wait_before_kill: config.millis(&preemption::BALANCE_WAIT),
        },
        by_queue_priority: ByQueuePriority {
            enabled: config.flag(&scheduler::PRIORITY_PREEMPTION),
            reservation_delay: config.millis(&scheduler::PRIORITY_PREEMPTION_DELAY),
            move_reservations: config.flag(&scheduler::MOVE_RESERVATIONS),
        },
        intra_queue: IntraQueue {
            enabled: config.flag(&preemption::INTRA_QUEUE),
            minimum_threshold: config.number(&preemption::INTRA_QUEUE_THRESHOLD),
            maximum_share: config.number(&preemption::INTRA_QUEUE_LIMIT),
            order: match config.global(&preemption::INTRA_QUEUE_ORDER, Setting::choice) {
                "priority_first" => IntraQueueOrder::PriorityFirst,
                _ => IntraQueueOrder::UserLimitFirst,
            },
            conservative_dominant: config.flag(&preemption::INTRA_QUEUE_CONSERVATIVE),
        },
    }
}

fn placement(config: &mut Config<'_>) -> Placement {
    Placement {
        enabled: config.flag(&yarn::OPPORTUNISTIC),
        nodes_used: config.int(&yarn::NODES_USED),
        per_master_heartbeat: config.int(&yarn::PLACEMENTS),
        ranking_interval: config.millis(&yarn::RANKING_INTERVAL),
        load: match config.global(&yarn::LOAD_MEASURE, Setting::choice) {
            "QUEUE_LENGTH_THEN_RESOURCES" => LoadMeasure::LengthThenResources,
            "QUEUE_WAIT_TIME" => LoadMeasure::WaitTime,
            _ => LoadMeasure::Length,
        },
        limit_deviations: config.number(&yarn::LIMIT_DEVIATIONS),
        lowest_limit: config.int(&yarn::LOWEST_LIMIT),
        highest_limit: config.int(&yarn::HIGHEST_LIMIT),
    }
}

fn node_manager(config: &mut Config<'_>) -> NodeManager {
    let places = config.int(&yarn::NODE_QUEUE_LENGTH).max(0) as u32;
    NodeManager {
        policy: match config.global(&yarn::NODE_QUEUE_POLICY, Setting::choice) {
            "BY_RESOURCES" => QueuePolicy::ByResources,
            _ => QueuePolicy::ByLength(places),
        },
        pauses: config.flag(&yarn::PAUSE),
        checks_virtual_memory: config.flag(&yarn::VIRTUAL_MEMORY_CHECK),
        virtual_memory_ratio: config.number(&yarn::VIRTUAL_MEMORY_RATIO),
        elastic_memory: config.flag(&yarn::ELASTIC_MEMORY),
        rules: NodeRules::Shipped,
        oversubscription: None,
    }
}
