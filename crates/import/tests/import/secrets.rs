//! A password reaches neither the scenario, nor a message, nor the text that messages quote from.

use crate::{imported, merged, problems, valid};

const SECRET: &str = "hunter2";

fn xml(properties: &[(&str, &str)]) -> String {
    let property =
        |(name, value): &(&str, &str)| format!("<property><name>{name}</name><value>{value}</value></property>");
    format!("<configuration>{}</configuration>", properties.iter().map(property).collect::<String>())
}

#[test]
fn no_way_in_carries_a_secret() {
    let (number, list) = ("yarn.scheduler.minimum-allocation-mb", "yarn.scheduler.capacity.root.queues");
    let mut texts = vec![
        xml(&[("ssl.server.keystore.password", SECRET), (number, "lots")]),
        xml(&[("yarn.scheduler.capacity.store.password", SECRET)]),
        xml(&[(number, "1"), ("yarn.x.password", "a&hunter2;")]),
        xml(&[(number, "1"), ("yarn.x.password", "a<hunter2>")]),
        xml(&[("a.password", SECRET), ("b", "${a.password}"), (list, "${b}")]),
        xml(&[("innocent", SECRET), (number, "${innocent}")]),
        xml(&[("innocent", "jdbc://me:hunter2@db"), (list, "${innocent}")]),
        format!("{number}=lots\nyarn.x.password {SECRET}"),
        format!(r#"{{"{number}": "lots", "yarn.x.password": "{SECRET}"}}"#),
        format!(r#"{{"{number}": 1, "yarn.x.password": {SECRET}}}"#),
        format!("{number}: 1\nyarn.x.password: *{SECRET}\n"),
        format!("password: {SECRET}"),
    ];
    for variable in ["ssl.server.keystore.password", "db.pw", "yarn.resourcemanager.zk-auth", "hadoop.other"] {
        texts.extend([number, list].map(|name| xml(&[(variable, SECRET), (name, &format!("${{{variable}}}"))])));
    }
    for text in texts {
        let imported = imported(&[&text]);
        let all = format!("{imported:?} {:?}", problems(&imported.merged));
        assert!(!all.contains(SECRET) && !problems(&imported.merged).is_empty(), "{text}\n{all}");
    }
}

#[test]
fn a_harmless_variable_is_filled_in() {
    let text = xml(&[
        ("teams", "red,blue"),
        ("half", "50"),
        ("yarn.scheduler.capacity.root.queues", "${teams}"),
        ("yarn.scheduler.capacity.root.red.capacity", "${half}"),
        ("yarn.scheduler.capacity.root.blue.capacity", "${yarn.scheduler.capacity.root.red.capacity}"),
    ]);
    assert_eq!(valid(&merged(&[&text]).text.unwrap()).settings.root.children[1].name, "blue");
}
