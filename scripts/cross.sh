#!/usr/bin/env bash
# Checks lasvegas for other systems, from x86-64 Debian or Ubuntu with micromamba, as root.
#
#   scripts/cross.sh JOB...
#
#   types     lints the code and the tests for Arm Linux, Windows and macOS
#   kernels   runs the kernels' tests on Arm, under QEMU
#   arm       builds a release for Arm, and holds a small run under QEMU against results/reference
#   windows   the same for Windows under Wine, with a run of a program and the tests of programs
#
# The compiler comes from conda-forge, which has the standard libraries of those systems. It and
# all that it builds stay in target/cross.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
work=$root/target/cross
reference=$root/results/reference

fail() { echo "error: $1" >&2 && exit 2; }

install() {
    if [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$@" 2>&1 | sort -u) != installed ]]; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
    fi
}

use_compiler() {
    if [[ ! -x $work/rust/bin/cargo ]]; then
        command -v micromamba >/dev/null || fail "micromamba is not on the PATH; install it, to fetch the compiler"
        micromamba create --yes --quiet --prefix "$work/rust" --channel conda-forge \
            rust{,-src,-std-{aarch64-unknown-linux-gnu,x86_64-pc-windows-msvc,aarch64-apple-darwin}}=1.94
    fi
    export PATH=$work/rust/bin:$PATH CARGO_TARGET_DIR=$work CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=gcc
}

use_qemu() {
    install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_{LINKER=aarch64-linux-gnu-gcc,RUNNER=qemu-aarch64}
}

use_wine() {
    install gcc-mingw-w64-x86-64 wine wine64
    export WINEDEBUG=-all WINEPREFIX=$work/wine WINEPATH=Z:$work/dll CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
    # Rust asks Windows for random bytes by a name that Wine 8 lacks. The older name does the same.
    mkdir -p "$work/dll"
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/dll/forward.def"
    x86_64-w64-mingw32-gcc -shared -o "$work/dll/bcryptprimitives.dll" "$work/dll/forward.def"
}

# conda-forge has no standard library for MinGW, so cargo builds one.
cargo_for_windows() {
    RUSTC_BOOTSTRAP=1 cargo "$1" -Zbuild-std --locked --quiet --target x86_64-pc-windows-gnu "${@:2}"
}

# Runs lasvegas, whose command is the arguments, in an empty folder. Its rows must be the reference's.
small_run() (
    cd "$(mktemp -d -p "$scratch")"
    cp "$root/experiments/searches-reference.toml" .
    "$@" run searches-reference.toml --metrics --solutions --quiet --out searches >/dev/null
    diff -r "$reference/searches" searches/trials
    # So few trials may leave a claim unconfirmed, which is exit code 1.
    "$@" run "$root/experiments/reproduce.toml" --trials 5 --quiet --out reproduce >/dev/null || (($? == 1))
    for rows in "$reference"/reproduce/trials/*.csv; do
        head -n 6 "$rows" | cmp - "reproduce/trials/${rows##*/}"
    done
    diff -r "$reference/reproduce/enumerations" reproduce/enumerations
    echo "the rows are those of results/reference"
)

# A program whose four trials solve, print a wrong board, crash and hang, in a folder with a space.
program_run() (
    mkdir "$scratch/my program" && cd "$scratch/my program"
    x86_64-w64-mingw32-gcc -x c -o four.exe - <<'C'
#include <stdio.h>
#include <windows.h>
int main(int count, char **arguments) {
    int trial = atoi(arguments[1]);
    printf("steps: %d\nsolution: %s\n", count, trial == 1 ? "0 1 2 3" : "1 3 0 2");
    fflush(stdout);
    if (trial == 2) ExitProcess(STATUS_ACCESS_VIOLATION);
    if (trial == 3) Sleep(INFINITE);
}
C
    "$@" run --command '.\four {trial} "one argument"' --name four --problem queens -n 4 \
        --trials 4 --max-seconds 3 --quiet --out out >/dev/null 2>&1 || (($? == 1))
    cut -d , -f 6,9 out/trials/*.csv | diff <(printf '%s\n' outcome,steps {solved,wrong,crashed,max_seconds},3) -
    echo "a program's trials end as they should"
)

job_types() {
    cargo clippy --locked --quiet --all-targets --target={aarch64-unknown-linux-gnu,x86_64-pc-windows-msvc,aarch64-apple-darwin} -- -D warnings
}

job_kernels() {
    use_qemu
    # The tests that are skipped take minutes under QEMU.
    cargo test --locked --quiet --target aarch64-unknown-linux-gnu --lib -- --skip sixteen_queens --skip is_pinned \
        simd:: magic::drawing::fast:: queens::search::hill_climb::fast:: {magic,queens}::enumerate::
}

job_arm() {
    use_qemu
    cargo build --locked --quiet --release --target aarch64-unknown-linux-gnu
    small_run qemu-aarch64 "$work/aarch64-unknown-linux-gnu/release/lasvegas"
}

job_windows() {
    use_wine
    cargo_for_windows build --release
    local lasvegas=(wine "$work/x86_64-pc-windows-gnu/release/lasvegas.exe")
    small_run "${lasvegas[@]}"
    program_run "${lasvegas[@]}"
    cargo_for_windows test --test cli systems::
}

(($#)) || fail "name a job: types, kernels, arm or windows"
for job; do
    declare -F "job_$job" >/dev/null || fail "there is no job $job; choose from types, kernels, arm and windows"
done
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
use_compiler
for job; do
    "job_$job"
done
