//! The file that the user chose, as the library reads it.

use std::io::{self, Read};

use tictally::{Input, ReadOptions, Reader, Result};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The class in `page/bytes.ts`. A clone is the same object.
    #[derive(Clone)]
    pub type Bytes;

    #[wasm_bindgen(method, getter)]
    pub fn taken(this: &Bytes) -> f64;

    #[wasm_bindgen(method)]
    pub fn again(this: &Bytes) -> Bytes;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_into(this: &Bytes, buffer: &mut [u8]) -> Result<usize, JsValue>;

    #[wasm_bindgen(method, js_name = readAhead)]
    pub async fn read_ahead(this: &Bytes);
}

impl Read for Bytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_into(buffer)
            .map_err(|_| io::Error::other("the browser cannot read it, as when it is a folder or has changed"))
    }
}

impl Bytes {
    pub fn open(&self, name: &str, options: &ReadOptions) -> Result<Reader<'static>> {
        Reader::open(Input::reader(name, self.clone()).options(options.clone()))
    }
}
