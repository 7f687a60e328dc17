//! The products that sales offer, and their pictures.

use seckill_domain::{Item, ItemEdit, ItemId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{patch::nullable, scalars::Id};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Item)]
pub struct ItemView {
    pub id: Id,
    pub name: String,
    pub description: String,
    pub image_url: Option<String>,
    /// Further photos.
    #[serde(default)]
    pub photos: Vec<String>,
}

impl From<Item> for ItemView {
    fn from(Item { id, name, description, image_url, photos }: Item) -> Self {
        Self { id: id.into(), name, description, image_url, photos }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewItem {
    pub name: String,
    pub description: Option<String>,
    pub image_url: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub photos: Vec<String>,
}

impl From<NewItem> for Item {
    fn from(NewItem { name, description, image_url, photos }: NewItem) -> Self {
        Self {
            id: ItemId::default(),
            name,
            description: description.unwrap_or_default(),
            image_url,
            photos,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ItemPatch {
    pub name: Option<String>,
    pub description: Option<String>,
    /// Null removes it.
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub image_url: Option<Option<String>>,
    /// Replaced whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub photos: Option<Vec<String>>,
}

impl From<ItemPatch> for ItemEdit {
    fn from(ItemPatch { name, description, image_url, photos }: ItemPatch) -> Self {
        Self { name, description, image_url: image_url.map(Option::unwrap_or_default), photos }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Uploaded {
    /// For an item's `image_url`.
    pub url: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct UnusedPicture {
    pub name: String,
    pub url: String,
    pub bytes: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct UnusedPictures {
    pub items: Vec<UnusedPicture>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PictureNames {
    #[schema(max_items = 1000)]
    pub names: Vec<String>,
}
