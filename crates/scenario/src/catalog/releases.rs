//! What Hadoop's releases and its vendors change about the settings. The rest of the catalog describes 3.4.

use headroom_scheduler::Release;

use super::{Setting, preemption, queue, scheduler, yarn};

/// The settings that 3.3 does not have, with the release that brought each.
static ADDED: &[(&Setting, Release)] = &[
    (&scheduler::USER_LIMIT_FACTOR, Release::V3_4),
    (&scheduler::MINIMUM_USER_LIMIT, Release::V3_4),
    (&scheduler::SKIP_RESERVED_NODES, Release::V3_4),
    (&scheduler::LEGACY_MODE, Release::V3_4),
    (&scheduler::JSON_MAPPINGS, Release::V3_4),
    (&scheduler::JSON_MAPPINGS_FILE, Release::V3_4),
    (&scheduler::MAPPINGS_FORMAT, Release::V3_4),
    (&queue::ALLOW_ZERO_SUM, Release::V3_4),
    (&queue::AUTO_CREATE_FLEXIBLE, Release::V3_4),
    (&queue::MOST_FLEXIBLE_QUEUES, Release::V3_4),
    (&queue::CREATION_DEPTH, Release::V3_4),
    (&queue::EXPIRES, Release::V3_4),
    (&queue::TEMPLATE, Release::V3_4),
    (&queue::LEAF_TEMPLATE, Release::V3_4),
    (&queue::PARENT_TEMPLATE, Release::V3_4),
    (&scheduler::CREATION_DEPTH, Release::V3_4),
    (&scheduler::QUEUE_EXPIRY, Release::V3_4),
    (&yarn::NODE_QUEUE_POLICY, Release::V3_4),
    (&yarn::MASTER_LABEL, Release::V3_4),
    (&yarn::BORROWING_MASTERS, Release::V3_4),
    (&yarn::AUTOCORRECT, Release::V3_5),
];

/// Defaults that a release has changed.
pub(super) static CHANGED: &[(&Setting, Release, &str)] = &[(&scheduler::ASYNCHRONOUS, Release::V3_5, "true")];

/// A distribution of Hadoop, and the values that it ships in place of Hadoop's defaults.
pub struct Vendor {
    /// Its value of `vendor`.
    pub name: &'static str,
    pub defaults: &'static [(&'static Setting, &'static str)],
}

/// docs/releases.md names the file that shows each.
pub static VENDORS: &[Vendor] = &[
    Vendor {
        name: "ambari",
        defaults: &[
            (&yarn::MINIMUM_MEMORY, "512"),
            (&yarn::MAXIMUM_MEMORY, "5120"),
            (&yarn::MAXIMUM_VCORES, "8"),
            (&yarn::VIRTUAL_MEMORY_CHECK, "false"),
            (&scheduler::MAXIMUM_AM_SHARE, "0.2"),
            (&scheduler::PRIORITY_PREEMPTION, "true"),
            (&preemption::ENABLED, "true"),
            (&preemption::INTERVAL_MS, "15000"),
            (&preemption::TERMINATION_FACTOR, "1"),
            (&preemption::INTRA_QUEUE, "true"),
        ],
    },
    Vendor {
        name: "cloudera",
        defaults: &[
            (&scheduler::MAXIMUM_AM_SHARE, "0.33"),
            (&scheduler::NODE_LOCALITY_DELAY, "0"),
            (&scheduler::MAXIMUM_OFF_SWITCH, "4"),
        ],
    },
];

pub fn vendor_defaults(name: &str) -> &'static [(&'static Setting, &'static str)] {
    VENDORS.iter().find(|vendor| vendor.name.eq_ignore_ascii_case(name)).map_or(&[], |vendor| vendor.defaults)
}

/// The setting that this property is, if it came after `release`.
pub(crate) fn lacked_by(release: Release, property: &str) -> Option<&'static Setting> {
    // Most properties are ruled out without a search of the catalog.
    let may_be = |setting: &Setting| property.contains(setting.key.split('*').next().unwrap_or_default());
    ADDED.iter().any(|&(setting, since)| since > release && may_be(setting)).then_some(())?;
    super::resolve(property).map(|resolved| resolved.setting).filter(|setting| setting.since() > release)
}

impl Setting {
    /// The oldest of the releases that has it.
    pub fn since(&self) -> Release {
        ADDED.iter().find(|(setting, _)| std::ptr::eq(*setting, self)).map_or(Release::V3_3, |&(_, since)| since)
    }

    /// What holds where a scenario with this `release` and `vendor` does not write it.
    pub fn default_under(&self, release: Release, vendor: &str) -> Option<&'static str> {
        let of_vendor = vendor_defaults(vendor).iter().find(|(setting, _)| std::ptr::eq(*setting, self));
        let of_release = CHANGED.iter().rfind(|&&(setting, since, _)| std::ptr::eq(setting, self) && since <= release);
        of_vendor.map(|it| it.1).or(of_release.map(|it| it.2)).or(self.default)
    }
}
