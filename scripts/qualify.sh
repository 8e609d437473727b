#!/bin/sh
# Tests and measures this machine's best GPU, or those that the flags name, in under eight minutes.
# It leaves all that it found in one folder.
#
#   scripts/qualify.sh [FOLDER [FLAG...]]     such as: scripts/qualify.sh h100 --device all
#
# It needs only a shell and the command: $TICTALLY, or else the release build, or else the one on the PATH. Each step gets the
# flags. One that fails or runs out of time is noted, and the others go on. The status is 1 if any did.
set -u

folder=${1:-qualification}
[ $# -eq 0 ] || shift
built=${CARGO_TARGET_DIR:-$(dirname "$0")/../target}/release/tictally
[ -x "$built" ] || built=tictally
tictally=${TICTALLY:-$built}

if ! command -v "$tictally" >/dev/null; then
    echo "error: there is no $tictally: run \`cargo build --release\`, or set TICTALLY" >&2
    exit 2
fi
# Files of an earlier run would pass for those of a step that fails in this one.
if [ -n "$(ls -A "$folder" 2>/dev/null)" ] || ! mkdir -p "$folder"; then
    echo "error: $folder is in use or cannot be made: name a new folder" >&2
    exit 2
fi

status=0
steps=
running=
trap '[ -z "$running" ] || kill -KILL "$running"; exit 130' INT TERM

# step NAME SECONDS ARGUMENT...: runs the command for at most that long, into NAME.json and NAME.log.
step() {
    name=$1 limit=$2
    shift 2
    echo "$name: tictally $*" >&2
    "$tictally" "$@" --json >"$folder/$name.json" 2>"$folder/$name.log" </dev/null &
    running=$!
    started=$(date +%s)
    result=passed
    while kill -0 "$running" 2>/dev/null; do
        if [ $(($(date +%s) - started)) -ge "$limit" ]; then
            kill -KILL "$running"
            result="OUT OF TIME"
            break
        fi
        sleep 1
    done
    # A process that hangs in a driver may never end, so it is not waited for.
    if [ "$result" = passed ]; then
        wait "$running" || result="FAILED with status $?: see $name.log"
    fi
    running=
    [ "$result" = passed ] || status=1
    echo "$name: $result" >&2
    steps="$steps| $name | $result | $(($(date +%s) - started)) s |
"
}

# first NAME KEY: the whole part of the first such number in a step's JSON.
first() {
    tr , '\n' <"$folder/$1.json" | sed -n "s/^\"$2\":\([0-9][0-9]*\).*/\1/p" | sed 1q
}

step devices 10 devices
step self-test 45 verify "$@"
# As in a container that lacks the card's driver.
if grep -q '"software":true' "$folder/self-test.json"; then
    status=1
    steps="$steps| hardware | FAILED: a software adapter was tested, and that is no GPU | 0 s |
"
fi
step exhaustive 170 verify --exhaustive "$@"

# Only Vulkan tells how much memory a card has.
memory=1GiB
if grep -q '"api":"vulkan"' "$folder/self-test.json"; then memory=50%; fi
step soak 95 verify --for 40s --memory "$memory" "$@"

step bench 110 bench --backend gpu --svg "$folder/bench.svg" "$@"

# About fifteen seconds' worth.
speed=$(first bench games_per_second)
step simulate 35 simulate --backend gpu --games $((15 * ${speed:-100000000})) "$@"

{
    printf '| step | result | time |\n|---|---|---|\n%s\n' "$steps"
    "$tictally" bench --compare "$folder/bench.json" 2>/dev/null || echo "There are no speeds, since bench gave none."
} >"$folder/table.md"
cat "$folder/table.md"
exit $status
