#!/usr/bin/env bash
# Counts the integer instructions for each board in the loop of the tuned tally, under each rule set.
# It needs `naga` (cargo install naga-cli), and `spirv-opt` and `spirv-dis` from SPIRV-Tools.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../shaders"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

cat job.wgsl rules.wgsl tally.wgsl >"$work/tally.wgsl"
names=(lines x-first any-first)
for rules in "${!names[@]}"; do
    naga "$work/tally.wgsl" "$work/tally.spv" --override "RULES=$rules"
    # An operation on a vector counts once for each component. A turn of the loop takes sixteen boards.
    spirv-opt -O "$work/tally.spv" -o - | spirv-dis | awk -v name="${names[rules]}" '
        /OpLoopMerge/ { after_loop = $2 }
        after_loop && $1 == after_loop { after_loop = "" }
        after_loop && $3 ~ /^Op(Bitwise|Shift|Not|IAdd|IMul|BitCount)/ { count += $4 ~ /^%v/ ? substr($4, 3, 1) : 1 }
        END { printf "%s: %.1f\n", name, count / 16 }'
done
