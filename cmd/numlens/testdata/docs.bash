# shellcheck shell=bash
# What docs_test.go puts ahead of a page's commands: it shortens the long ones,
# and keeps those that never end in the background until the page does.
set -eu
trap 'echo "failed: $BASH_COMMAND" >&2' ERR
trap 'stop watch worker serve label' EXIT

numlens() {
	echo "+ numlens $*" >&2
	case " $* " in
	*" --help "*) command numlens "$@" ;;
	" train "* | " sweep "* | " tune "*) shortened "$@" ;;
	" serve "*) start http:// "$@" --addr "$SERVE_ADDRESS" ;;
	" label "*) start http:// "$@" --addr 127.0.0.1:0 ;;
	" watch "* | " worker "*) start . "$@" ;;
	*) command numlens "$@" ;;
	esac
}

# shortened trains for a few steps, however many the page asks for.
shortened() {
	local args=()
	while [ $# -gt 0 ]; do
		case $1 in
		--epochs | --steps) shift ;;
		*) args+=("$1") ;;
		esac
		shift
	done
	command numlens "${args[@]}" --steps 3
}

# start runs a numlens command in the background until it has printed a line that matches $1.
start() {
	local ready=$1 name=$2
	shift
	stop "$name"
	: >"$LOGS/$name"
	"$(type -P numlens)" "$@" >>"$LOGS/$name" 2>&1 &
	echo $! >"$LOGS/$name.pid"
	while ! grep -q "$ready" "$LOGS/$name" && kill -0 $!; do sleep 0.05; done
	cat "$LOGS/$name" >&2
}

# stop ends the named commands, which must have lasted until now.
stop() {
	local name pid failed=
	for name; do
		[ -f "$LOGS/$name.pid" ] || continue
		pid=$(cat "$LOGS/$name.pid")
		rm "$LOGS/$name.pid"
		kill "$pid" || { cat "$LOGS/$name" && failed=yes; }
		while [ -z "$failed" ] && grep -qs . "/proc/$pid/cmdline"; do sleep 0.02; done
	done
	[ -z "$failed" ] || exit 1
}

# The test has started the NATS server that the page's URLs now lead to.
nats-server() { :; }

# A still picture stands in for the camera.
ffmpeg() {
	local pictures=(examples/*.jpg)
	while [ "$1" != -i ]; do shift; done
	command ffmpeg -loglevel error -nostdin -loop 1 -t 0.4 -i "${pictures[0]}" "${@:3}"
}

