//! `math(EXPR)`: 64-bit integers with C's operators.

use crate::eval::expand::has;
use crate::eval::{Arg, Evaluator};
use crate::syntax::MAX_NESTING;

/// The binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

fn take(rest: &mut &str, token: &str) -> bool {
    rest.trim_start().strip_prefix(token).map(|after| *rest = after).is_some()
}

fn expression(rest: &mut &str, level: usize, depth: usize) -> Option<i64> {
    let Some(operators) = LEVELS.get(level) else { return operand(rest, depth) };
    let mut left = expression(rest, level + 1, depth)?;
    while let Some(&operator) = operators.iter().find(|operator| take(rest, operator)) {
        let right = expression(rest, level + 1, depth)?;
        left = match operator {
            "|" => left | right,
            "^" => left ^ right,
            "&" => left & right,
            "<<" => left.wrapping_shl(right as u32),
            ">>" => left.wrapping_shr(right as u32),
            "+" => left.wrapping_add(right),
            "-" => left.wrapping_sub(right),
            "*" => left.wrapping_mul(right),
            "/" => left.checked_div(right)?,
            _ => left.checked_rem(right)?,
        };
    }
    Some(left)
}

fn operand(rest: &mut &str, depth: usize) -> Option<i64> {
    let deeper = Some(depth + 1).filter(|&depth| depth <= MAX_NESTING)?;
    match ["(", "-", "+", "~"].into_iter().find(|sign| take(rest, sign)) {
        Some("(") => expression(rest, 0, deeper).filter(|_| take(rest, ")")),
        Some("-") => operand(rest, deeper).map(i64::wrapping_neg),
        Some("~") => operand(rest, deeper).map(|number| !number),
        Some(_) => operand(rest, deeper),
        None => {
            let radix = if take(rest, "0x") || take(rest, "0X") { 16 } else { 10 };
            let text = rest.trim_start();
            let digits;
            (digits, *rest) = text.split_at(text.find(|it: char| !it.is_digit(radix)).unwrap_or(text.len()));
            i64::from_str_radix(digits, radix).ok()
        }
    }
}

impl Evaluator<'_, '_> {
    pub(super) fn math(&mut self, args: &[Arg]) {
        let [_, output, formula, options @ ..] = args else { return };
        self.compute_into(output, &[&formula.value], |texts| {
            let mut rest = texts[0];
            let result = expression(&mut rest, 0, 0).filter(|_| rest.trim().is_empty())?;
            Some(if has(options, "HEXADECIMAL") { format!("{result:#x}") } else { result.to_string() })
        });
    }
}
