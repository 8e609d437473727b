//! The order in which a person expects values: `step-2` before `step-10`.

use tictally_rules::syntax::text::push_natural_key;

/// Bytes that sort as `values` should. Numbers come first, by value. In other text, runs of digits compare as numbers.
pub fn natural_key(values: &[String]) -> Vec<u8> {
    let mut key = Vec::new();
    for value in values {
        match value.parse::<f64>().ok().filter(|number| number.is_finite()) {
            Some(number) => {
                // Flipped so, the bits of a float rise with it.
                let flipped = if number.is_sign_negative() { u64::MAX } else { 1 << 63 };
                key.push(0);
                key.extend((number.to_bits() ^ flipped).to_be_bytes());
            }
            None => {
                key.push(1);
                push_natural_key(&mut key, value.as_bytes());
            }
        }
        // Values that mean the same, as `1` and `01` do, go by their spelling.
        key.push(0);
        key.extend(value.bytes().chain([0]));
    }
    key
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_sort_as_a_person_expects() {
        let values =
            ["-10", "-2.5", "01", "1", "2", "1e1", "", "a", "step-2", "step-2b", "step-009", "step-10", "step-x"];
        assert!(values.map(|value| super::natural_key(&[value.into(), "z".into()])).is_sorted_by(|a, b| a < b));
    }
}
