//! The four debates and our own answer: where each value of each `[policy]` switch comes from, and who argued what.

use self::Origin::{Older, Ours, Proposal, Shipped};
use super::{Setting, policy, preemption, scheduler};

pub struct Debate {
    /// As in `YARN-4108`, or `Headroom` for our own.
    pub issue: &'static str,
    pub title: &'static str,
    pub question: &'static str,
    pub switches: &'static [Switch],
}

pub struct Switch {
    pub setting: &'static Setting,
    /// Without these values of other settings, it has no effect.
    pub needs: &'static [(&'static Setting, &'static str)],
    /// Empty for a number.
    pub positions: &'static [Position],
}

pub struct Position {
    /// [`ANY_RULE`] stands for a typed rule.
    pub value: &'static str,
    pub origin: Origin,
    /// In our words.
    pub argument: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Shipped,
    /// An earlier release behaved so.
    Older,
    /// Someone in the thread proposed it, and it was not shipped.
    Proposal,
    /// Headroom defines it, perhaps after a wish in the thread.
    Ours,
}

pub const ANY_RULE: &str = "*";

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Shipped => "shipped",
            Older => "older release",
            Proposal => "thread’s proposal",
            Ours => "Headroom’s own",
        }
    }
}

macro_rules! switches {
    ($($setting:path $(where $needs:ident)? { $($value:tt $origin:ident $argument:literal)* })*) => {
        &[$(Switch {
            setting: &$setting,
            needs: switches!(@needs $($needs)?),
            positions: &[$(Position { value: $value, origin: $origin, argument: $argument },)*],
        },)*]
    };
    (@needs) => { &[] };
    (@needs $needs:ident) => { &$needs };
}

type Needs<const N: usize> = [(&'static Setting, &'static str); N];

static PREEMPTION: Needs<1> = [(&preemption::ENABLED, "true")];
static LAZY: Needs<2> = [(&preemption::ENABLED, "true"), (&scheduler::LAZY_PREEMPTION, "true")];
static BALANCE: Needs<2> = [(&preemption::ENABLED, "true"), (&preemption::BALANCE, "true")];
static OVERSUBSCRIBING: Needs<1> = [(&policy::OVERSUBSCRIPTION, "true")];
static REQUEST_AWARE: Needs<2> = [(&preemption::ENABLED, "true"), (&policy::SELECTOR, "request-aware")];
static DRAFT: Needs<1> = [(&policy::LOCALITY, "draft")];

pub static DEBATES: [Debate; 5] = [
    Debate {
        issue: "YARN-4108",
        title: "Lazy preemption",
        question: "Can preemption kill only the containers that would satisfy a waiting request?",
        switches: switches! {
            policy::SELECTOR where PREEMPTION {
                "hadoop" Shipped "The monitor pays a queue’s debt without looking at the size or place of what waits."
                "request-aware" Ours "Eric Payne asked for choices that heed the request, and warned that it may have changed by the time of the kill. So the kill and the grant are one step."
            }
            policy::APP_FAIR where PREEMPTION {
                "false" Shipped "One user’s apps of equal priority never preempt each other, even under fair ordering."
                "true" Ours "Wangda Tan’s third requirement lists fairness between the apps of a queue. This completes it."
            }
            policy::BALANCING where PREEMPTION {
                "shipped" Shipped "Since 2.9, a queue that has its guarantee is owed nothing, unless the balancing selector is on."
                "2.8" Older "Eric Payne wanted it kept: when two queues both borrow, the one that borrows more gives some back."
            }
            policy::RAW_PENDING where PREEMPTION {
                "false" Shipped "Since 2.7.3, demand counts only up to each user’s limit, which meets Wangda Tan’s first requirement."
                "true" Ours "Shows what that requirement prevents: kills for a user who may not have the room."
            }
            policy::KILL_GATE where LAZY {
                "under-guarantee" Shipped "Wangda Tan’s patch lets only a queue below its guarantee kill. Eric Payne asked whether that ends balancing, and it does."
                "under-ideal" Ours "Answers that objection: a queue may kill until it has its ideal share."
                "always" Ours "Shows why there is a gate: even the victim’s own queue may use the marks."
            }
            policy::KILL_ORDER where LAZY {
                "longest-killable" Shipped "Hadoop leaves the order to a hash table. Headroom and its reference fix it so."
                "newest" Ours "The newest app’s newest container, which has usually done the least work."
            }
            policy::PARENT_TEST where LAZY {
                "false" Shipped "Only the asking leaf is tested."
                "true" Proposal "The draft also tested each parent’s use, and Eric Payne asked what that did. The thread shows only the condition, so the effect is our reading: a starved leaf cannot take from its sibling."
            }
            policy::PARENT_HEADROOM where LAZY {
                "credit" Shipped "Eric Payne noticed that a parent claims more headroom than it has, and guessed why: so that the search reaches a leaf, which kills."
                "no-credit" Ours "Shows that he was right: without the credit, a full cluster never kills."
            }
            policy::PARENT_MAXIMUM where LAZY {
                "refuse" Shipped "Since 2.9, a last check refuses whatever would take a queue past its maximum."
                "kill-after" Older "2.8 granted first, and then killed on any node until the parent was back within its maximum."
            }
            policy::REPEAT_MARKS where LAZY {
                "false" Shipped "Eric Payne asked the monitor to check before it sends, to spare the ResourceManager the events. It does."
                "true" Proposal "The draft told the scheduler of every killable container in every round."
            }
            policy::REVOKE where PREEMPTION {
                "false" Shipped "Nothing ever withdraws a mark, so another queue can kill with it long after, unannounced."
                "true" Ours "Answers Eric Payne’s worry that the need may have changed: a mark lasts as long as its reason."
            }
            policy::MEND_RESERVATION_GATE where LAZY {
                "false" Shipped "A reservation that fills its queue’s guarantee shuts the gate against itself."
                "true" Ours "Room that is only reserved is not yet in use."
            }
            policy::MEND_RESERVATION_ROOM where LAZY {
                "false" Shipped "A full cluster accepts no reservation, so the selectors that serve reservations have nothing to do."
                "true" Ours "A maximum of the whole cluster is left to the nodes to enforce."
            }
            policy::MEND_BALANCE_WAIT where BALANCE {
                "false" Shipped "Warnings lapse after 30 s and balancing waits 300 s, so by default it never kills."
                "true" Ours "A warning outlasts the wait that it announces. In lazy mode the gate must be open too."
            }
            policy::MEND_SAME_LEAF where LAZY {
                "false" Shipped "Victims in the asker’s own leaf are counted as gone, but live on."
                "true" Ours "They die, as they did in 2.8."
            }
            policy::MEND_OVERSHOOT where PREEMPTION {
                "false" Shipped "An earlier selector’s victim counts only if it is smaller than the target."
                "true" Ours "A debt is paid once."
            }
            policy::MEND_LIMITS where LAZY {
                "false" Shipped "Another queue’s victim counts as room under the asker’s own maxima and user limit."
                "true" Ours "A limit holds whoever dies."
            }
            policy::MEND_OPPORTUNISTIC where PREEMPTION {
                "false" Shipped "The monitor kills opportunistic containers to pay a debt, which frees nothing."
                "true" Ours "Only what a queue is charged for can pay its debt."
            }
        },
    },
    Debate {
        issue: "YARN-3510",
        title: "Fair preemption",
        question: "When a queue must shrink, which of its apps pay?",
        switches: switches! {
            policy::VICTIMS where PREEMPTION {
                "hadoop" Shipped "The app that would be served last is drained before the next is touched. Craig Welch found that right for FIFO, and wrong for fair ordering."
                "submission" Ours "The newest app first. A reviewer of YARN-4108 wanted pluggable orders, and named this one."
                "priority" Ours "The app with the lowest priority first. It is from the same list."
                "demand" Ours "The app that uses and asks for the most first. It is from the same list."
                "youngest" Ours "The container that was granted last, in whichever app. It has the least work to lose."
                "level" Ours "Craig Welch proposed to take some from each app, and leave them in balance. His patches were not shipped, and this is our reading: always take from the largest."
                "container-priority-first" Ours "A reviewer feared that a large app would lose important containers while a small one keeps unimportant ones, and Craig Welch conceded it. This takes everyone’s least important first."
                ANY_RULE Ours "The interface that the reviewer of YARN-4108 asked for: an order of your own."
            }
        },
    },
    Debate {
        issue: "YARN-4287",
        title: "Locality delay",
        question: "How long should a request wait for a node near its data?",
        switches: switches! {
            policy::LOCALITY {
                "shipped" Shipped "No wait is longer than the cluster has nodes. Of the draft’s changes only the third shipped, as `rack-locality-full-reset = false`."
                "2.7.2" Older "Each rack-local grant restarts the wait. Nathan Roberts reported that grants then trickle out."
                "draft" Proposal "Nathan Roberts’s patch, with three changes that Wangda Tan weighed one by one."
            }
            policy::DRAFT_CAPS_RACK_DELAY where DRAFT {
                "true" Proposal "Small requests stay fast, and large ones have a bound. Wangda Tan found it safe, as a high cap gives the old rule."
                "false" Older "The wait grows with the request, without end."
            }
            policy::RACK_LOCALITY_DELAY where DRAFT {}
            policy::DRAFT_CAPS_NODE_DELAY where DRAFT {
                "true" Proposal "Wangda Tan objected: for 3 containers on one of 40 nodes, it wipes out the wait for that node."
                "false" Older "The node delay stands, as he preferred, and as shipped."
            }
            policy::DRAFT_KEEPS_COUNT where DRAFT {
                "true" Proposal "Ends the trickle. Wangda Tan feared for apps that want a few hosts of a rack, since after one wait any neighbour will do."
                "false" Older "Every container waits the full delay for its own node."
            }
            policy::KEEP_NODE_DELAY {
                "false" Shipped "A small request goes off-switch at once, so its node delay never comes into play."
                "true" Ours "What Wangda Tan hoped that keeping the node delay would give."
            }
            policy::MEND_RACK_ONLY {
                "false" Shipped "A request for one rack and nowhere else is never served: its count of misses never grows."
                "true" Ours "It waits out the node delay like any other."
            }
        },
    },
    Debate {
        issue: "YARN-6706",
        title: "The node’s queue",
        question: "Which containers should a node start, hold or turn out?",
        switches: switches! {
            policy::NODE_RULES {
                "shipped" Shipped "The patch, but a node without a line starts guaranteed containers unchecked again, as YARN-7185 had it."
                "patch" Proposal "Haibo Chen sent every container through a line, with a pass at each arrival, so that oversubscription would have one place to hook into."
                "before" Older "An arrival starts only if nothing waits, so a guaranteed container that fits can sit behind an opportunistic one. A line holds one more than its limit."
            }
            policy::EXECUTOR {
                "stock" Shipped "Hadoop can ask for a pause, but none of its executors can carry one out."
                "pausing" Ours "Stands for an executor that can."
            }
            policy::OVERSUBSCRIPTION {
                "false" Shipped "A node goes by what containers ask for, and measures nothing."
                "true" Proposal "What Haibo Chen’s patch prepared for, as the YARN-1011 branch built it. The second round that serves apps from it is our own."
            }
            policy::MEND_OVERTAKING where OVERSUBSCRIBING {
                "false" Proposal "On the branch a sample starts only opportunistic containers, even while a guaranteed one waits."
                "true" Ours "The order of the two lines holds at a sample too."
            }
            policy::SAMPLE_INTERVAL where OVERSUBSCRIBING {}
            policy::ALLOCATION_THRESHOLD where OVERSUBSCRIBING {}
            policy::PREEMPTION_THRESHOLD where OVERSUBSCRIBING {}
            policy::MEMORY_ALLOCATION where OVERSUBSCRIBING {}
            policy::MEMORY_PREEMPTION where OVERSUBSCRIBING {}
            policy::CPU_ALLOCATION where OVERSUBSCRIBING {}
            policy::CPU_PREEMPTION where OVERSUBSCRIBING {}
            policy::CPU_COUNT where OVERSUBSCRIBING {}
            policy::OVERSUBSCRIPTION_RATIO where OVERSUBSCRIBING {}
        },
    },
    Debate {
        issue: "Headroom",
        title: "Halving both costs",
        question: "Can preemption lose less work and leave queues less starved, both at once?",
        switches: switches! {
            policy::PRESET where PREEMPTION {
                "hadoop" Shipped "Each of Hadoop’s settings buys less starvation with more lost work, or the other way round."
                "headroom" Ours "Clears nodes for requests at once, with young victims only, and keeps some room unlent: more in a rush."
            }
            policy::KEEP_FREE {}
            policy::KEEP_GROWTH where REQUEST_AWARE {}
            policy::ROUNDS_EVERY where PREEMPTION {}
            policy::SPARE_AFTER where REQUEST_AWARE {}
            policy::PATIENCE where REQUEST_AWARE {}
            policy::AWAIT_TURNOVER where REQUEST_AWARE {}
            policy::WHOLE_DEBT where REQUEST_AWARE {
                "false" Shipped "The dead zone and the budget guard against kills in vain, and leave small debts unpaid for good."
                "true" Ours "No kill is in vain when it comes with its grant, so nothing needs guarding."
            }
            policy::CLEARING where REQUEST_AWARE {
                "least-memory" Ours "Disturbs the least memory."
                "least-work" Ours "Counts what a kill really costs: two young containers may be cheaper than one old one."
            }
            policy::REACH where REQUEST_AWARE {
                "excess" Ours "Keeps borrowers in balance as it takes from them."
                "borrowed" Ours "The youngest victims are in whichever queue borrowed last."
            }
        },
    },
];
