//! Random node scripts. They are blind to what the node decides, so many commands find their container gone.

use crate::dice::Dice;

/// The text of the script with this seed.
pub fn script(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let (memory, vcores) = (dice.pick(&[4096, 8192, 8192, 7000, 9999, 15360]), dice.pick(&[2, 4, 8, 16, 16]));
    let mut script = format!("node {memory} {vcores}");
    for (percent, key, values) in [
        (90, "opportunistic-containers-max-queue-length", &["-1", "0", "1", "2", "3", "5", "5", "10", "10"][..]),
        (30, "opportunistic-containers-queue-policy", &["BY_RESOURCES", "BY_RESOURCES", "BY_QUEUE_LEN"]),
        (50, "opportunistic-containers-use-pause-for-preemption", &["true"]),
        (30, "vmem-check-enabled", &["false"]),
        (30, "vmem-pmem-ratio", &["1", "1.1", "2.7", "3.3", "5"]),
    ] {
        if dice.chance(percent) {
            script += &format!(" {key}={}", dice.pick(values));
        }
    }
    let (guaranteed, mut present) = (dice.pick(&[15, 30, 50]), Vec::new());
    for number in 1..=dice.between(20..=120) {
        script.push('\n');
        script += &match dice.between(1..=100) {
            roll if roll <= 35 || present.is_empty() => {
                let kind = if dice.chance(guaranteed) { "guaranteed" } else { "opportunistic" };
                let name = format!("{}{number}", &kind[..1]);
                present.push(name.clone());
                let (memory, vcores) = size(&mut dice, memory, vcores);
                format!("{kind} {name} {memory} {vcores}")
            }
            ..=65 => format!("exit {}", present.remove(dice.between(0..=present.len() as i64 - 1) as usize)),
            66..=87 => format!("paused {}", dice.pick(&present)),
            88..=95 => format!("promote {}", dice.pick(&present)),
            _ => format!("limit {}", dice.between(-1..=3)),
        };
    }
    script + "\n"
}

/// Often an exact part of the node, where the rounding of virtual memory tells, and now and then too much.
fn size(dice: &mut Dice, memory: i64, vcores: i64) -> (i64, i64) {
    let memory = match dice.between(1..=100) {
        1 => memory + 1,
        ..=65 => memory / dice.pick(&[2, 3, 3, 4, 4, 8]),
        _ => dice.between(1..=memory / 2),
    };
    (memory, if dice.chance(70) { 1 } else { dice.between(1..=vcores) })
}
