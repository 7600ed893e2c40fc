use super::*;

fn requests(player: &mut Player) -> Vec<Request> {
    std::iter::from_fn(|| player.poll_request()).collect()
}

fn lasting(duration: Millis) -> Rc<Parcel> {
    Parcel::of(&mut headroom_scenario::load(&format!("duration = {duration}")).into_result().unwrap()).into()
}

fn load(duration: Millis, wanted: Millis) -> Request {
    Request::Load { scenario: lasting(duration), wanted, is_bounded: false }
}

fn look_at(at: Millis) -> Request {
    Request::Look(Query { moment: Moment::end_of(at), ..Query::default() }, None)
}

fn loaded() -> Player {
    let mut player = Player::new();
    player.load(lasting(1));
    player.open(Moment::end_of(1), None);
    assert_eq!(requests(&mut player), [load(1, 1), look_at(1)]);
    player
}

#[test]
fn a_busy_worker_gets_only_the_latest_edit_and_seek() {
    let mut player = loaded();
    for at in [2, 3] {
        player.load(lasting(at));
        player.apply(Action::Seek(Moment::end_of(at)));
        assert_eq!(requests(&mut player), []);
    }
    player.receive(Reply::Frame(None));
    assert_eq!(requests(&mut player), [load(3, 3), look_at(3)]);
}

#[test]
fn nothing_leads_past_the_horizon() {
    let mut player = loaded();
    player.shown.horizon = Some(50);
    player.apply(Action::Seek(Moment::end_of(900)));
    assert_eq!(player.shown.moment, Moment::end_of(50));
    player.apply(Action::TogglePlay);
    assert_eq!(player.shown.moment, Moment::default());
    player.apply(Action::Seek(Moment::end_of(40)));
    player.apply(Action::TogglePlay);
    assert_eq!(player.shown.moment, Moment::end_of(50));
}

#[test]
fn a_dead_worker_is_replaced_once_for_each_scenario() {
    let mut player = loaded();
    player.receive(Reply::Died("out of memory".into()));
    assert_eq!(requests(&mut player), [load(1, 1), look_at(1)]);

    player.receive(Reply::Died("out of memory".into()));
    assert_eq!(requests(&mut player), []);
    assert_eq!(player.shown.failure.as_deref(), Some("out of memory"));

    player.load(lasting(2));
    assert_eq!(requests(&mut player), [load(2, 1), look_at(1)]);
}
