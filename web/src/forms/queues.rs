use headroom_scenario::catalog::{self, Kind, Scope, Setting, Support, queue};
use headroom_scenario::{Action, Field, Section, sort_by_rank};
use headroom_scheduler::settings::QueueSettings;
use yew::prelude::*;

use super::fields::{Described, actions, labelled, name_entry};
use super::guarantees::guarantee_bars;
use super::listing::{Listing, details, use_listing};
use super::unit::Unit;
use super::{Form, part};
use crate::controls::{Icon, icon_button, switch};
use crate::document::Part;

/// The paths of the queues as written, root first and each parent before its children.
pub struct Tree(pub Vec<String>);

impl Tree {
    pub fn of(form: &Form) -> Self {
        Self(form.checked.values().map(|values| values.queues()).unwrap_or_default())
    }

    /// With the queues that refreshes add.
    pub fn with_additions(form: &Form) -> Self {
        fn walk(path: String, queue: &QueueSettings, paths: &mut Vec<String>) {
            paths.push(path.clone());
            queue.children.iter().for_each(|child| walk(format!("{path}.{}", child.name), child, paths));
        }
        let (scenario, mut paths) = (&form.cluster.scenario, Vec::new());
        let refreshes = scenario.events.iter().filter_map(|event| match &event.action {
            Action::Refresh(Ok(settings)) => Some((event.at, settings)),
            _ => None,
        });
        if let Some((_, last)) = refreshes.max_by_key(|&(at, _)| at) {
            walk("root".into(), &last.root, &mut paths);
        }
        let written = Self::of(form);
        if paths.len() > written.0.len() { Self(paths) } else { written }
    }

    fn descendants(&self, index: usize) -> impl Iterator<Item = &String> {
        let depth = depth(&self.0[index]);
        self.0[index + 1..].iter().take_while(move |path| self::depth(path) > depth)
    }

    pub fn is_leaf(&self, index: usize) -> bool {
        index > 0 && self.descendants(index).next().is_none()
    }

    fn children(&self, index: usize) -> Vec<String> {
        self.descendants(index).filter(|path| depth(path) == depth(&self.0[index]) + 1).cloned().collect()
    }

    fn has_weight(&self, form: &Form, index: usize) -> bool {
        form.checked.values().is_some_and(|values| values.have_weights(&self.0[index..=index]))
    }

    /// The modelled settings of one queue, with those of a label once for each label.
    pub fn fields(&self, form: &Form, index: usize) -> Vec<(String, Described)> {
        let (path, own_scope) = (&self.0[index], if self.is_leaf(index) { Scope::Leaf } else { Scope::Parent });
        let settings = catalog::in_scope(own_scope).chain(catalog::in_scope(Scope::Queue));
        let has_weight = self.has_weight(form, index);
        let unless_weight = |setting: &Setting, title: String| match setting.kind {
            Kind::Capacity if has_weight => title.replace("Capacity", "Weight").replace(" (%)", ""),
            _ => title,
        };
        let mut fields = Vec::new();
        for setting in settings.filter(|setting| setting.support == Support::Modelled) {
            if setting.key.contains('*') {
                let labels = form.cluster.scenario.partitions.iter().skip(1).map(|partition| &partition.label);
                let title = |label| unless_weight(setting, setting.title.replace("the label", label));
                fields.extend(labels.map(|label| (title(label), (setting, setting.of_label(path, label)))));
            } else {
                fields.push((unless_weight(setting, setting.title.to_owned()), (setting, setting.of_queue(path))));
            }
        }
        fields
    }
}

fn depth(path: &str) -> usize {
    path.matches('.').count()
}

pub fn short_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// The path of the queue that a field belongs to.
pub fn queue_of(field: &Field) -> Option<&str> {
    catalog::resolve(&field.key).filter(|_| field.section == Section::Hadoop)?.queue
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
}

#[component]
pub fn Queues(Props { form }: &Props) -> Html {
    let listing = use_listing();
    let tree = Tree::of(form);
    let below_root = Vec::from_iter(1..tree.0.len());
    let entry = |index| entry(form, &listing, &tree, index);
    let content = html! {
        <>
            {guarantee_bars(form, &tree.children(0), true)}
            {form.remarks(|field| queue_of(field) == Some("root") || *field == Field::new(Section::Top, "queues"))}
            <div class="line queue-line headings" aria-hidden="true">
                <span /><span>{"Maximum"}</span><span>{"User factor"}</span>
            </div>
            {listing.html("queues", &below_root, &|index| tree.0[index].clone(), &entry)}
            {root_order(form, &tree)}
        </>
    };
    let add = icon_button(Icon::Plus, "Add a queue", Some(add_under(form, &listing, &tree, 0)));
    part("Queues", "drag the guarantees", add, content)
}

/// Root has no entry of its own, and without this a priority would do nothing.
fn root_order(form: &Form, tree: &Tree) -> Html {
    let (title, order) = ("Heed queue priorities", queue::CHILD_ORDER.of_queue("root"));
    let is_on = form.written(&order).is_some_and(|order| order == "priority-utilization");
    let has_priority = |path: &String| form.written(&queue::PRIORITY.of_queue(path)).is_some();
    let toggle = form.setter(&order).reform(|is_on| (if is_on { "priority-utilization" } else { "" }.into(), None));
    html! {
        if is_on || tree.0.iter().any(has_priority) {
            {labelled(title, "Sets root's `ordering-policy`, which other parents inherit.", switch(title, is_on, toggle))}
        }
    }
}

fn add_under(form: &Form, listing: &Listing, tree: &Tree, index: usize) -> Callback<MouseEvent> {
    let parent = tree.0[index].clone();
    let add = form.on(move |form, ()| {
        let parent = parent.clone();
        form.edit(Part::Queues, None, move |document| {
            let paths = document.queues();
            let mut names = (paths.len()..).map(|number| format!("queue{number}"));
            let name = names.find(|name| paths.iter().all(|path| short_name(path) != name));
            document.add_queue(&parent, &name.unwrap_or_default()).map(drop)
        });
    });
    listing.opening(Some(index + 1 + tree.descendants(index).count()), add)
}

fn entry(form: &Form, listing: &Listing, tree: &Tree, index: usize) -> Html {
    let (path, is_leaf, is_open) = (&tree.0[index], tree.is_leaf(index), listing.is_open(index));
    let name = path.strip_prefix("root.").unwrap_or(path);
    let of = |setting: &'static Setting| (setting, setting.of_queue(path));
    let mut inner = if is_open { tree.fields(form, index) } else { Vec::new() };
    // The line has two of them, and the buttons make the list of children.
    let is_fair = is_open && form.value(&queue::APP_ORDER, &queue::APP_ORDER.of_queue(path)) == "fair";
    inner.retain(|(_, (setting, field))| {
        let is_moot = *setting == &queue::SIZE_BASED_WEIGHT && !is_fair && form.written(field).is_none();
        !is_moot && ![&queue::MAXIMUM_CAPACITY, &queue::USER_LIMIT_FACTOR, &queue::CHILDREN].contains(setting)
    });
    sort_by_rank(&mut inner, |(_, (setting, _))| (u64::from(*setting != &queue::CAPACITY), 0));
    let label = html! {
        <>
            <span class={classes!("swatch", form.cluster.palette.queue(path).class())} />
            <span class="name" title={path.clone()}>{short_name(path)}</span>
        </>
    };
    let indent = format!("--depth: {}", (depth(path) - 1).min(4));
    html! {
        <>
            <div class="line queue-line" style={indent.clone()}>
                {listing.opener(index, None, label)}
                {form.entry(&of(&queue::MAXIMUM_CAPACITY), &format!("Maximum of {name}"), Unit::Plain("%"))}
                if is_leaf {
                    {form.entry(&of(&queue::USER_LIMIT_FACTOR), &format!("User factor of {name}"), Unit::Plain("×"))}
                }
            </div>
            {form.remarks(|field| queue_of(field) == Some(path) && inner.iter().all(|(_, (_, inner))| inner != field))}
            if is_open { {details(&format!("queue {name}"), opened(form, listing, tree, index, &inner))} }
            if !is_leaf { <div class="nested" style={indent}>{guarantee_bars(form, &tree.children(index), false)}</div> }
        </>
    }
}

fn opened(form: &Form, listing: &Listing, tree: &Tree, index: usize, fields: &[(String, Described)]) -> Html {
    let path = &tree.0[index];
    let rename = form.on({
        let path = path.clone();
        move |form, name: String| {
            let path = path.clone();
            form.edit(Part::Queues, None, move |document| document.rename_queue(&path, &name).map(drop));
        }
    });
    let remove = form.on({
        let path = path.clone();
        move |form, ()| {
            let path = path.clone();
            form.edit(Part::Queues, None, move |document| document.remove_queue(&path));
        }
    });
    let parent = path.rsplit_once('.').map_or("root", |(parent, _)| parent).to_owned();
    let has_weight = tree.has_weight(form, index);
    let switch_weights = form.on(move |form, _| {
        let parent = parent.clone();
        form.edit(Part::Queues, None, move |document| document.switch_weights(&parent));
    });
    let weights = labelled(
        "Weights, not percentages",
        "For it and its siblings.",
        switch("Weights, not percentages", has_weight, switch_weights),
    );
    let name = name_entry(short_name(path).into(), false, rename);
    let (add, remove) = (add_under(form, listing, tree, index), listing.opening(None, remove));
    html! {
        <>
            {labelled("Name", "Apps and events that name it follow.", name)}
            {weights}
            for (title, described) in fields {
                {form.titled_row(title, described, form.control(described, title))}
            }
            {actions(&[("Add a child", add), ("Remove", remove)])}
        </>
    }
}
