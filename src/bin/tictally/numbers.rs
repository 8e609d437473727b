//! Numbers as people type and read them.

/// Reads a whole number such as `2500`, `1_000`, `2.5M` or `1e9`, exactly.
pub fn count(text: &str) -> Result<u64, String> {
    let plain = text.replace('_', "").to_ascii_lowercase();
    let suffix = ["k", "m", "g", "t"]
        .into_iter()
        .zip(1u32..)
        .find_map(|(suffix, power)| Some((plain.strip_suffix(suffix)?, Some(3 * power))));
    let exponent = plain.split_once('e').map(|(digits, exponent)| (digits, exponent.parse().ok()));
    let (digits, exponent) = suffix.or(exponent).unwrap_or((&plain, Some(0)));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let zeros = exponent.and_then(|exponent| exponent.checked_sub(fraction.len() as u32));
    let digits = format!("{whole}{fraction}");
    match zeros.filter(|_| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())) {
        None => Err("use a whole number that is not negative, such as 5000, 10M, 2G or 1e9".into()),
        Some(zeros) => (|| digits.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(zeros)?))()
            .ok_or("the most is 2^64 - 1".into()),
    }
}

pub fn probability(text: &str) -> Result<f64, String> {
    let share = text
        .strip_suffix('%')
        .map_or_else(|| text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    share.ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("use a number from 0 to 1, such as 0.1 or 10%".into())
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1234567.0` as `1.23 M`.
pub fn scaled(number: f64) -> String {
    let (scale, prefix) = [(1e12, " T"), (1e9, " G"), (1e6, " M"), (1e3, " k")]
        .into_iter()
        .find(|unit| number >= unit.0)
        .unwrap_or((1.0, ""));
    let decimals = [100.0, 10.0].into_iter().filter(|&limit| number / scale < limit).count();
    format!("{:.decimals$}{prefix}", number / scale)
}

/// `count` and `noun`, in the plural unless it is 1.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.2}%", 100.0 * part as f64 / whole.max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_exact() {
        let good = [
            ("0", 0),
            ("10M", 10_000_000),
            ("2.5k", 2500),
            ("1e9", 1_000_000_000),
            ("1_000", 1000),
            ("18446744073709551615", u64::MAX),
        ];
        for (text, value) in good {
            assert_eq!(count(text), Ok(value), "{text}");
        }
        for bad in ["", "-1", "1.5", "1e-3", "ten", "M", "1e20", "18446744073709551616", "1.2345k", "1e"] {
            assert!(count(bad).is_err(), "{bad}");
        }
    }
}
