//! Edited scenarios, kept in IndexedDB.
//!
//! A tab writes only under an id that it made itself, so two tabs never overwrite each other.

use headroom_scenario::sort_by_rank;
use idb::{Database, DatabaseEvent, Factory, KeyPath, ObjectStore, ObjectStoreParams, TransactionMode};
use js_sys::Array;
use serde::{Deserialize, Serialize};

const DATABASE: &str = "headroom";
const STORE: &str = "drafts";
/// The version of the database and of the records in it. A later one must convert them in its upgrade.
const VERSION: u32 = 1;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub id: String,
    /// Milliseconds since 1970.
    pub saved: f64,
    pub text: String,
    /// Differs from `text` only while that has a mistake.
    pub last_good: String,
    /// The `File`s that were imported into it.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub originals: Array,
}

pub fn new_id() -> String {
    format!("{}-{}", js_sys::Date::now() as u64, (js_sys::Math::random() * 1e9) as u64)
}

pub struct Drafts(Database);

impl Drafts {
    pub async fn open() -> Result<Self> {
        let mut request = Factory::new()?.open(DATABASE, Some(VERSION))?;
        request.on_upgrade_needed(|event| {
            let mut parameters = ObjectStoreParams::new();
            parameters.key_path(Some(KeyPath::new_single("id")));
            // If this fails, so does the first use of the store, which is reported.
            let _ = event.database().and_then(|database| database.create_object_store(STORE, parameters));
        });
        let mut database = request.await?;
        // An open connection would hold up a later release's upgrade in another tab.
        database.on_version_change(|event| drop(event.database().map(|database| database.close())));
        Ok(Self(database))
    }

    /// Newest first.
    pub async fn all(&self) -> Result<Vec<Draft>> {
        let store = self.0.transaction(&[STORE], TransactionMode::ReadOnly)?.object_store(STORE)?;
        let mut drafts = Vec::<Draft>::new();
        for record in store.get_all(None, None)?.await? {
            drafts.push(serde_wasm_bindgen::from_value(record)?);
        }
        sort_by_rank(&mut drafts, |draft| (u64::MAX - draft.saved as u64, 0));
        Ok(drafts)
    }

    /// Stores `draft` and deletes `obsolete`, both or neither.
    pub async fn write(&self, draft: Option<&Draft>, obsolete: Option<&str>) -> Result<()> {
        let transaction = self.0.transaction(&[STORE], TransactionMode::ReadWrite)?;
        let store: ObjectStore = transaction.object_store(STORE)?;
        if let Some(draft) = draft {
            store.put(&serde_wasm_bindgen::to_value(draft)?, None)?;
        }
        if let Some(id) = obsolete {
            store.delete(wasm_bindgen::JsValue::from_str(id))?;
        }
        if transaction.commit()?.await?.is_committed() { Ok(()) } else { Err("its storage is full or shut".into()) }
    }
}
