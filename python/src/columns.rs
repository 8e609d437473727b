//! Data frames and their columns, through the Arrow C interface and with no copy.

use std::ffi::{CStr, c_int};
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::builder::LargeStringBuilder;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{ArrayRef, make_array};
use arrow_schema::DataType;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyString};

type Arrays = Box<dyn Iterator<Item = Result<ArrayRef, String>> + Send>;

/// Arrays that can be read once. Each way to make them gives `None` for data that NumPy has to read.
#[pyclass(frozen)]
pub struct Columns(Mutex<Arrays>);

#[pymethods]
impl Columns {
    /// From what `__arrow_c_stream__` returns.
    #[staticmethod]
    fn of_stream(stream: Bound<PyCapsule>) -> PyResult<Option<Self>> {
        let stream = stream.pointer_checked(Some(c"arrow_array_stream"))?;
        // SAFETY: a capsule of this name holds a stream, which its consumer moves out.
        let mut stream = Stream(unsafe { FFI_ArrowArrayStream::from_raw(stream.cast().as_ptr()) });
        let Some(kind) = stream.data_type().filter(holds_records) else { return Ok(None) };
        Ok(Some(Self::new(std::iter::from_fn(move || stream.next(&kind).transpose()))))
    }

    /// From what `__arrow_c_array__` returns.
    #[staticmethod]
    fn of_array(schema: Bound<PyCapsule>, array: Bound<PyCapsule>) -> PyResult<Option<Self>> {
        let (schema, array) =
            (schema.pointer_checked(Some(c"arrow_schema"))?, array.pointer_checked(Some(c"arrow_array"))?);
        // SAFETY: capsules of these names hold a schema and an array of it, which its consumer moves out.
        unsafe {
            let kind = DataType::try_from(schema.cast::<FFI_ArrowSchema>().as_ref()).ok().filter(holds_records);
            Ok(kind
                .map(|kind| Self::new(std::iter::once(import(FFI_ArrowArray::from_raw(array.cast().as_ptr()), kind)))))
        }
    }

    /// From a sequence of strings, of which some may be `None`.
    #[staticmethod]
    fn of_strings(items: Bound<PyAny>) -> PyResult<Option<Self>> {
        let mut strings = LargeStringBuilder::new();
        for item in items.try_iter()? {
            match item?.cast_into::<PyString>() {
                // A lone surrogate is replaced, so that only its own record is malformed.
                Ok(string) => strings.append_value(string.to_string_lossy()),
                Err(other) => match other.into_inner().is_none() {
                    true => strings.append_null(),
                    false => return Ok(None),
                },
            }
        }
        Ok(Some(Self::new(std::iter::once(Ok(Arc::new(strings.finish()) as ArrayRef)))))
    }
}

impl Columns {
    fn new(arrays: impl Iterator<Item = Result<ArrayRef, String>> + Send + 'static) -> Self {
        Self(Mutex::new(Box::new(arrays)))
    }

    pub fn take(&self) -> Arrays {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), Box::new(std::iter::empty()))
    }
}

/// Plain numbers are an array, and pairs of `uint16` may be packed boards.
fn holds_records(kind: &DataType) -> bool {
    match kind {
        _ if has_null_type(kind) => false,
        DataType::Struct(fields) => {
            fields.len() != 2 || fields.iter().any(|field| *field.data_type() != DataType::UInt16)
        }
        DataType::List(item) | DataType::LargeList(item) => *item.data_type() != DataType::UInt16,
        DataType::Dictionary(_, value) => holds_records(value),
        _ => kind.is_string() || kind.is_binary(),
    }
}

/// Polars exports this type in a way that `arrow_array` refuses.
fn has_null_type(kind: &DataType) -> bool {
    match kind {
        DataType::Struct(fields) => fields.iter().any(|field| has_null_type(field.data_type())),
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            has_null_type(item.data_type())
        }
        _ => kind.is_null(),
    }
}

/// # Safety
///
/// `array` must be a valid one of this `kind`.
unsafe fn import(array: FFI_ArrowArray, kind: DataType) -> Result<ArrayRef, String> {
    // SAFETY: passed on to the caller.
    unsafe { from_ffi_and_data_type(array, kind) }.map(make_array).map_err(|error| error.to_string())
}

/// The reader in `arrow_array` takes only tables, and no lone column.
struct Stream(FFI_ArrowArrayStream);

impl Stream {
    fn data_type(&mut self) -> Option<DataType> {
        let mut schema = FFI_ArrowSchema::empty();
        // SAFETY: the stream has not been released, and `schema` is ours to have filled.
        let status = unsafe { self.0.release().and(self.0.get_schema())?(&raw mut self.0, &raw mut schema) };
        self.check(status).ok().and_then(|()| DataType::try_from(&schema).ok())
    }

    fn next(&mut self, kind: &DataType) -> Result<Option<ArrayRef>, String> {
        let (mut array, get_next) = (FFI_ArrowArray::empty(), self.0.get_next().ok_or("the stream gives no arrays")?);
        // SAFETY: as in `data_type`.
        let status = unsafe { get_next(&raw mut self.0, &raw mut array) };
        self.check(status)?;
        // SAFETY: each array of a stream has the type of its schema.
        (!array.is_released()).then(|| unsafe { import(array, kind.clone()) }).transpose()
    }

    fn check(&mut self, status: c_int) -> Result<(), String> {
        if status == 0 {
            return Ok(());
        }
        // SAFETY: after a failed call, this gives null or a C string that lives until the next call.
        let message = unsafe {
            let message = self.0.get_last_error().map(|get| get(&raw mut self.0)).filter(|text| !text.is_null());
            message.map(|message| CStr::from_ptr(message).to_string_lossy().into_owned())
        };
        Err(message.unwrap_or_else(|| format!("error {status}")))
    }
}
