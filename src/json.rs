//! JSON in the page. The browser's parser and writer do the work, since Rust's would add a tenth to the first screen.

use js_sys::{Array, JSON, Object, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::{JsCast, JsValue};

/// The objects that parsing the value's JSON would give.
pub fn plain(value: &impl Serialize) -> JsValue {
    value.serialize(&Serializer::json_compatible()).expect("maps have only string keys")
}

pub fn write(value: &JsValue, indent: u8) -> String {
    JSON::stringify_with_replacer_and_space(value, &JsValue::NULL, &indent.into())
        .expect("plain objects are JSON")
        .into()
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T, JsValue> {
    Ok(serde_wasm_bindgen::from_value(JSON::parse(text)?)?)
}

/// Like `read`, and refuses the keys that `T` does not have, which `read` never looks at.
pub fn read_strictly<T: DeserializeOwned + Serialize>(text: &str) -> Result<T, String> {
    let reason = |thrown: JsValue| String::from(thrown.unchecked_into::<js_sys::Error>().message());
    let value: T = read(text).map_err(reason)?;
    match extra_key(&JSON::parse(text).map_err(reason)?, &plain(&value)) {
        Some(key) => Err(format!("unknown field `{key}`")),
        None => Ok(value),
    }
}

/// The dotted path of the first key that `given` has and `known` lacks.
fn extra_key(given: &JsValue, known: &JsValue) -> Option<String> {
    let keys = given.dyn_ref::<Object>().map_or_else(Array::new, Object::keys);
    keys.iter().find_map(|key| {
        let name = key.as_string()?;
        if !known.dyn_ref::<Object>().is_some_and(|known| Object::has_own(known, &key)) {
            return Some(name);
        }
        let inner = extra_key(&Reflect::get(given, &key).ok()?, &Reflect::get(known, &key).ok()?)?;
        Some(format!("{name}.{inner}"))
    })
}
