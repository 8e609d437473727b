//! Running a few pieces of work side by side.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::thread;

use crate::parallel::lock;

/// Runs `work` on each of `items`, on a thread each, and gives the results in order.
///
/// This thread is one of them. If the system grants fewer, those that there are do all the work.
pub fn side_by_side<Item: Send, T: Send>(
    items: impl IntoIterator<Item = Item>,
    work: impl Fn(Item) -> T + Sync,
) -> Vec<T> {
    let items: Vec<_> = items.into_iter().enumerate().collect();
    let threads = items.len();
    let waiting = Mutex::new(items.into_iter());
    let serve = || {
        let taken = std::iter::from_fn(|| lock(&waiting).next());
        taken.map(|(index, item)| (index, work(item))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        let helpers: Vec<_> =
            (1..threads).map_while(|_| thread::Builder::new().spawn_scoped(scope, serve).ok()).collect();
        let mut results = serve();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
