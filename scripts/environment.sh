# shellcheck shell=sh
# Sourced by the other scripts. `prepare runtime`, `prepare loadtest` or `prepare dev` brings .venv
# up to date and puts it first on PATH. Set PYTHON to choose the interpreter of a new .venv.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
venv=$root/.venv
oldest_python=3.11
oldest_node=20

say() { printf '%s\n' "$@" >&2; }
fail() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

version_of() { "$1" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null; }

new_enough() {
    minor=$(version_of "$1") && minor=${minor#3.} &&
        [ "$minor" -ge "${oldest_python#3.}" ] 2>/dev/null
}

# Prints a line for each Python on PATH that is new enough, the default one first.
usable_pythons() (
    IFS=:
    for folder in $PATH; do
        for python in "$folder"/python3 "$folder"/python "$folder"/python3.[1-9][0-9]; do
            if [ -x "$python" ] && new_enough "$python"; then printf '%s\n' "$python"; fi
        done
    done
)

python_advice() {
    if have apt-get && apt-cache show "python$oldest_python-venv" >/dev/null 2>&1; then
        echo "sudo apt-get install python$oldest_python python$oldest_python-venv"
    elif have dnf; then echo "sudo dnf install python3.12"
    elif have pacman; then echo "sudo pacman -S python"
    elif have zypper; then echo "sudo zypper install python312"
    elif have brew; then echo "brew install python"
    elif have pyenv; then echo "pyenv install -s 3.13 && pyenv local 3.13"
    else echo "the installer at https://www.python.org/downloads/"
    fi
}

refuse_old_python() {
    python=${PYTHON:-python3}
    if version=$(version_of "$python"); then found="is $version"; else found="was not found"; fi
    fail "Python $oldest_python or newer is needed, and $python $found." \
        "Install it with: $(python_advice)" \
        "Or install uv, which fetches a Python by itself. Then run this again."
}

refuse_missing_venv() {
    if have apt-get; then remedy="sudo apt-get install python$(version_of "$1")-venv"
    else remedy="your system's packages for Python's venv and ensurepip modules"
    fi
    fail "$1 cannot make a virtual environment: its venv module is missing or incomplete." \
        "Install it with: $remedy" \
        "Or install uv, which does without it. Then run this again."
}

make_venv() {
    if [ -n "${PYTHON:-}" ]; then
        new_enough "$PYTHON" || refuse_old_python
    fi
    if have uv; then
        rm -rf "$venv"
        uv venv --quiet --no-project --python "${PYTHON:->=$oldest_python}" "$venv" ||
            fail "uv could not make $venv; its reason is above."
        return
    fi
    pythons=${PYTHON:-$(usable_pythons)}
    [ -n "$pythons" ] || refuse_old_python
    while read -r python; do
        "$python" -c 'import ensurepip, venv' 2>/dev/null || continue
        "$python" -m venv --clear "$venv" || fail "$python could not make $venv."
        return
    done <<END
$pythons
END
    refuse_missing_venv "$(printf '%s\n' "$pythons" | head -n 1)"
}

# A virtual environment stops working when its Python goes away or the checkout moves.
venv_works() {
    new_enough "$venv/bin/python" &&
        { [ ! -e "$venv/checkout" ] || [ "$(cat "$venv/checkout")" = "$root" ]; }
}

install_packages() (
    say "Installing the $1 packages into $venv"
    cd "$root" || exit
    if [ "$1" = runtime ]; then project=.; else project=".[$1]"; fi
    set -- --quiet --constraint constraints.txt --editable "$project"
    if have uv; then
        uv pip install --python "$venv/bin/python" "$@"
    else
        [ -x "$venv/bin/pip" ] || "$venv/bin/python" -m ensurepip --default-pip
        "$venv/bin/python" -m pip install --disable-pip-version-check "$@"
    fi >&2 || fail "The install failed; its reason is above. Run this again to retry."
)

prepare() {
    venv_works || make_venv >&2
    [ -e "$venv/checkout" ] || printf '%s\n' "$root" >"$venv/checkout"
    digest=$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)
    # The dev packages include the loadtest ones, which include the runtime ones.
    case "$1 from $(cat "$venv/installed" 2>/dev/null)" in
    "$1 from $1 $digest" | "$1 from dev $digest" | "runtime from loadtest $digest") ;;
    *)
        rm -f "$venv/installed"
        install_packages "$1"
        echo "$1 $digest" >"$venv/installed"
        ;;
    esac
    PATH=$venv/bin:$PATH
}

have_node() {
    have npm && major=$(node -p 'parseInt(process.versions.node)' 2>/dev/null) &&
        [ "$major" -ge "$oldest_node" ]
}

# Brings node_modules up to date and puts its commands on PATH. False if there is no Node.
prepare_node() {
    have_node || return 1
    digest=$(cat "$root/package.json" "$root/package-lock.json" | cksum)
    if [ "$(cat "$root/node_modules/.installed" 2>/dev/null)" != "$digest" ]; then
        say "Installing the JavaScript tools into $root/node_modules"
        (cd "$root" && npm ci --ignore-scripts --no-audit --no-fund) >&2 ||
            fail "The install failed; its reason is above. Run this again to retry."
        echo "$digest" >"$root/node_modules/.installed"
    fi
    PATH=$root/node_modules/.bin:$PATH
}
