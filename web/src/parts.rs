//! Code that is fetched when it is first needed, on the page or in a worker. docs/development.md has the recipe.

use yew::platform::spawn_local;
use yew::prelude::*;

use crate::controls::assign;

pub const NOT_FETCHED: &str = "A part of the page could not be fetched. Check your connection, or reload the page.";

/// `part!(name: Type = value)` is a future of that value, most often a function, or of [`NOT_FETCHED`].
///
/// A release build moves all that only the value leads to into the file of that name. A debug build is one file.
macro_rules! part {
    ($name:ident: $type:ty = $value:expr) => {{
        #[cfg(split)]
        #[wasm_split_helpers::wasm_split($name, fallible)]
        fn $name() -> Result<$type, wasm_split_helpers::SplitLoaderError> {
            Ok($value)
        }
        #[cfg(not(split))]
        async fn $name() -> Result<$type, wasm_split_helpers::SplitLoaderError> {
            Ok($value)
        }
        async { $name().await.map_err(|_| $crate::parts::NOT_FETCHED) }
    }};
}
pub(crate) use part;

/// Fetches a [`part`] once it is due. Until it is here, gives what to show in its place.
#[hook]
pub fn use_part<T, F>(is_due: bool, fetch: fn() -> F) -> Result<T, Html>
where
    T: Copy + 'static,
    F: Future<Output = Result<T, &'static str>> + 'static,
{
    let fetched = use_state(|| None);
    let set = fetched.setter();
    use_effect_with(is_due && fetched.is_none(), {
        let set = set.clone();
        move |&is_due| {
            if is_due {
                spawn_local(async move { set.set(Some(fetch().await)) });
            }
        }
    });
    match *fetched {
        Some(Ok(part)) => Ok(part),
        Some(Err(reason)) => Err(failure(reason, Callback::from(move |_| set.set(None)))),
        None => Err(loading()),
    }
}

/// A whole screen, fetched at once. Its stylesheet comes on demand too, and it would flash without that.
#[hook]
pub fn use_screen<P, F>(props: &P, stylesheet: &'static str, fetch: fn() -> F) -> Html
where
    P: 'static,
    F: Future<Output = Result<fn(&P) -> Html, &'static str>> + 'static,
{
    let is_styled = use_state_eq(|| false);
    let styled = assign(&is_styled, true);
    let content = match use_part(true, fetch) {
        Ok(view) if *is_styled => view(props),
        Ok(_) => html! { <main class="centre">{loading()}</main> },
        Err(stand_in) => html! { <main class="centre">{stand_in}</main> },
    };
    html! { <><link rel="stylesheet" href={stylesheet} onload={styled.clone()} onerror={styled} />{content}</> }
}

pub fn loading() -> Html {
    html! { <div class="stand-in"><p class="muted">{"Loading…"}</p></div> }
}

pub fn failure(reason: &str, retry: Callback<MouseEvent>) -> Html {
    html! {
        <div class="stand-in">
            <p role="alert">{reason}</p>
            <button class="button" onclick={retry}>{"Try again"}</button>
        </div>
    }
}
