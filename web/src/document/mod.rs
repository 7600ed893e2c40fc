//! The scenario being worked on. Its text is the whole state; everything else here is derived from it or keeps it.

mod address;
mod checked;
mod drafts;
mod errand;
mod files;
mod keeper;
mod loading;
mod packing;
mod text;
mod undo;
mod workspace;

pub use address::{Place, base, use_address_bar};
pub use checked::{Checked, Cluster, Loaded, Part};
pub use drafts::Draft;
pub use files::{Inbox, Original, open_files, open_pasted, save_as, save_blob, save_file, use_drop_and_paste};
pub use keeper::{Keeper, resume, use_keeper};
pub use loading::{Load, use_loading};
pub use packing::{Disguise, Pack};
pub use text::{Text, line_of, placed};
pub use undo::Gesture;
pub use workspace::{Action, Opened, Origin, Revision, Workspace};
