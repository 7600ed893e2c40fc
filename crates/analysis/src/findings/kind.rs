//! The kinds of finding, with their titles and mends.

use headroom_scenario::catalog::{Setting, policy};
use serde::{Deserialize, Serialize};

macro_rules! kinds {
    ($($name:ident $title:literal $(=> $mend:ident)?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Kind {
            $($name,)*
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn title(self) -> &'static str {
                match self {
                    $(Self::$name => $title,)*
                }
            }

            /// The switch under `[policy]` that puts it right.
            pub fn mend(self) -> Option<&'static Setting> {
                match self {
                    $(Self::$name => None$(.or(Some(&policy::$mend)))?,)*
                }
            }
        }
    };
}

kinds! {
    KillLoop "A kill loop",
    WastedKills "Wasted kills",
    MasterDeadlock "An AM deadlock",
    IdleRoom "Idle room beside waiting work",
    StrandedFragments "Stranded fragments",
    ZeroGuarantee "A guarantee that rounds to zero",
    HeldUpRefresh "A draining queue holds up a refresh",
    HalfRefresh "A refused refresh stays half applied",
    StaleMarks "Stale marks" => REVOKE,
    ReservationShutsGate "A reservation counts as use" => MEND_RESERVATION_GATE,
    NoRoomToReserve "A reservation needs real room" => MEND_RESERVATION_ROOM,
    LapsedWarning "Balancing warns and never kills" => MEND_BALANCE_WAIT,
    OverfullNode "A lazy kill spares its own leaf" => MEND_SAME_LEAF,
    LimitOverrun "A lazy kill breaks a maximum" => MEND_LIMITS,
    Overshoot "Selectors overshoot together" => MEND_OVERSHOOT,
    RackOnly "A rack-only request is never served" => MEND_RACK_ONLY,
    PhantomDemand "Constrained requests stay pending",
    LingeringWeight "A weight outlives its refresh",
    ServedWhileHeldBack "An app slips past the AM limit",
    OpportunisticVictim "Preemption kills an opportunistic container" => MEND_OPPORTUNISTIC,
    LostRound "Preemption rounds fail" => MEND_OPPORTUNISTIC,
    LostWarnings "An AM misses its warnings" => MEND_OPPORTUNISTIC,
    UnpaidPromotion "A promotion is charged to nobody" => MEND_OPPORTUNISTIC,
    DeadBorrower "A released stand-in is marked" => MEND_OPPORTUNISTIC,
    VirtualMemory "Virtual memory is rounded away",
    EmptyParent "An empty parent stops preemption",
    ForgottenUser "A queue forgets a user",
}

impl Kind {
    /// Whether it comes of a quirk of Hadoop's, and not of the configuration or the workload.
    pub fn is_quirk(self) -> bool {
        self >= Self::StaleMarks
    }

    /// The mend as an override, such as `policy.revoke=true`.
    pub fn mend_override(self) -> Option<String> {
        self.mend().map(|switch| format!("policy.{}=true", switch.key))
    }
}
