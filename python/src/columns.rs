//! Data frames and their columns, through the Arrow C interface and with no copy.

use std::ffi::{CStr, c_int, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::builder::LargeStringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::types::UInt16Type;
use arrow_array::{Array, ArrayRef, GenericListArray, OffsetSizeTrait, make_array};
use arrow_schema::{DataType, Field};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::{PyNotImplementedError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyString};
use tictally::Input;

type Arrays = Box<dyn Iterator<Item = Result<ArrayRef, String>> + Send>;

/// Arrays that can be read once.
#[pyclass(frozen)]
pub struct Columns {
    field: Field,
    arrays: Mutex<Arrays>,
}

#[pymethods]
impl Columns {
    /// From what `__arrow_c_stream__` returns.
    #[staticmethod]
    fn of_stream(stream: Bound<PyCapsule>) -> PyResult<Self> {
        let stream = stream.pointer_checked(Some(c"arrow_array_stream"))?;
        // SAFETY: a capsule of this name holds a stream, which its consumer moves out.
        let mut stream = Stream(unsafe { FFI_ArrowArrayStream::from_raw(stream.cast().as_ptr()) });
        let field = field(&stream.schema().map_err(PyValueError::new_err)?)?;
        let kind = field.data_type().clone();
        Ok(Self::new(field, std::iter::from_fn(move || stream.next(&kind).transpose())))
    }

    /// From what `__arrow_c_array__` returns.
    #[staticmethod]
    fn of_array(schema: Bound<PyCapsule>, array: Bound<PyCapsule>) -> PyResult<Self> {
        let schema = schema.pointer_checked(Some(c"arrow_schema"))?;
        let array = array.pointer_checked(Some(c"arrow_array"))?;
        // SAFETY: capsules of these names hold a schema and an array of it, which its consumer moves out.
        unsafe {
            let field = field(schema.cast::<FFI_ArrowSchema>().as_ref())?;
            let array = import(FFI_ArrowArray::from_raw(array.cast().as_ptr()), field.data_type());
            Ok(Self::new(field, std::iter::once(array)))
        }
    }

    /// From a sequence, if it holds only strings and `None`.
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
        let array = Arc::new(strings.finish()) as ArrayRef;
        Ok(Some(Self::new(Field::new("", DataType::LargeUtf8, true), std::iter::once(Ok(array)))))
    }

    /// The names of its two columns, which are empty in a column of lists, if a row could be two `uint16`.
    fn names_of_masks(&self) -> Option<Vec<String>> {
        let is_mask = |field: &Field| *field.data_type() == DataType::UInt16;
        match self.field.data_type() {
            DataType::FixedSizeList(item, 2) | DataType::List(item) | DataType::LargeList(item) if is_mask(item) => {
                Some(Vec::new())
            }
            DataType::Struct(fields) if fields.len() == 2 && fields.iter().all(|field| is_mask(field)) => {
                Some(fields.iter().map(|field| field.name().clone()).collect())
            }
            _ => None,
        }
    }

    /// The two numbers of each such row, end to end. If some list has another length, the arrays are left to be read.
    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray1<u16>>>> {
        let mut unread = self.arrays.lock().unwrap_or_else(PoisonError::into_inner);
        let arrays: Vec<_> = unread.by_ref().collect::<Result<_, _>>().map_err(PyValueError::new_err)?;
        *unread = Box::new(arrays.clone().into_iter().map(Ok));
        let Some(parts) = arrays.iter().map(|array| pairs(array)).collect::<Option<Vec<_>>>() else { return Ok(None) };
        let masks: Option<Vec<_>> = parts.into_iter().flatten().collect();
        match masks.filter(|_| arrays.iter().all(|array| array.null_count() == 0)) {
            Some(masks) => Ok(Some(masks.into_pyarray(py))),
            None => Err(PyValueError::new_err("these packed boards have nulls: drop those rows")),
        }
    }
}

/// The items of `array` row by row, if each row has two.
fn pairs(array: &dyn Array) -> Option<Vec<Option<u16>>> {
    fn of_lists<Offset: OffsetSizeTrait>(lists: &GenericListArray<Offset>) -> Option<ArrayRef> {
        let are_pairs = lists.offsets().lengths().zip(0..).all(|(length, row)| length == 2 || lists.is_null(row));
        let first = lists.offsets().first().as_usize();
        let last = lists.offsets().last().as_usize();
        are_pairs.then(|| lists.values().slice(first, last - first))
    }
    let items = |array: &ArrayRef| array.as_primitive::<UInt16Type>().iter().collect::<Vec<_>>();
    Some(match array.data_type() {
        DataType::List(_) => items(&of_lists(array.as_list::<i32>())?),
        DataType::LargeList(_) => items(&of_lists(array.as_list::<i64>())?),
        DataType::FixedSizeList(..) => items(array.as_fixed_size_list().values()),
        _ => {
            let [first, second] = [0, 1].map(|column| items(array.as_struct().column(column)));
            first.into_iter().zip(second).flat_map(<[_; 2]>::from).collect()
        }
    })
}

impl Columns {
    fn new(field: Field, arrays: impl Iterator<Item = Result<ArrayRef, String>> + Send + 'static) -> Self {
        Self { field, arrays: Mutex::new(Box::new(arrays)) }
    }

    pub fn take(&self, name: &str) -> Input<'static> {
        let spent = Box::new(std::iter::once(Err(RELEASED.into())));
        let arrays = std::mem::replace(&mut *self.arrays.lock().unwrap_or_else(PoisonError::into_inner), spent);
        Input::columns(name, self.field.clone(), arrays)
    }
}

const RELEASED: &str = "this Arrow data has been read already: export it again";

fn field(schema: &FFI_ArrowSchema) -> PyResult<Field> {
    schema.release().ok_or_else(|| PyValueError::new_err(RELEASED))?;
    Field::try_from(schema).map_err(|cause| PyNotImplementedError::new_err(cause.to_string()))
}

/// # Safety
///
/// Unless it is released, `array` must be a valid one of this `kind`.
unsafe fn import(mut array: FFI_ArrowArray, kind: &DataType) -> Result<ArrayRef, String> {
    array.release().ok_or(RELEASED)?;
    // SAFETY: passed on to the caller.
    let imported = unsafe {
        drop_buffers_of_nulls((&raw mut array).cast(), kind);
        from_ffi_and_data_type(array, kind.clone())
    };
    imported.map(make_array).map_err(|error| error.to_string())
}

/// The start of the interface's `ArrowArray`, whose fields `arrow_array` keeps private.
#[repr(C)]
struct RawArray {
    length_nulls_and_offset: [i64; 3],
    n_buffers: i64,
    n_children: i64,
    buffers: *const c_void,
    children: *const *mut RawArray,
}

/// Polars gives a column of the type `Null` a buffer that points nowhere, which `arrow_array` refuses.
///
/// # Safety
///
/// `array` must be a valid one of this `kind`, and ours alone.
unsafe fn drop_buffers_of_nulls(array: *mut RawArray, kind: &DataType) {
    // SAFETY: an array has a child for each field of its type.
    unsafe {
        let fields = match kind {
            DataType::Null => return (*array).n_buffers = 0,
            DataType::Struct(fields) => &fields[..],
            DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
                std::slice::from_ref(item)
            }
            _ => &[],
        };
        for (index, field) in fields.iter().enumerate() {
            drop_buffers_of_nulls(*(*array).children.add(index), field.data_type());
        }
    }
}

/// The reader in `arrow_array` takes only tables, and no lone column.
struct Stream(FFI_ArrowArrayStream);

impl Stream {
    fn schema(&mut self) -> Result<FFI_ArrowSchema, String> {
        let mut schema = FFI_ArrowSchema::empty();
        let get_schema = self.0.release().and(self.0.get_schema()).ok_or(RELEASED)?;
        // SAFETY: the stream has not been released, and `schema` is ours to have filled.
        let status = unsafe { get_schema(&raw mut self.0, &raw mut schema) };
        self.check(status).map(|()| schema)
    }

    fn next(&mut self, kind: &DataType) -> Result<Option<ArrayRef>, String> {
        let mut array = FFI_ArrowArray::empty();
        let get_next = self.0.get_next().ok_or("the stream gives no arrays")?;
        // SAFETY: as in `schema`.
        let status = unsafe { get_next(&raw mut self.0, &raw mut array) };
        self.check(status)?;
        // SAFETY: each array of a stream has the type of its schema.
        (!array.is_released()).then(|| unsafe { import(array, kind) }).transpose()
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
