# shellcheck shell=bash
# What the tests of --profile and --trace share. They read run.json, which has an event on each line.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"
ulimit -c 0
PATH=$BUILD_DIR/tests/trace:$PATH

at() { # NAME: the location of the line that is marked @NAME
    line_with "@$1 " "$SOURCE_DIR/tests/trace/scenes.c"
}

# shellcheck disable=SC2016 # awk's own
FIELDS='function field(name) {
    if (!match($0, "\"" name "\":\"?[^,\"}]*")) return ""
    value = substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 3)
    sub(/^"/, "", value)
    return value
}
function nanoseconds(name) { return int(field(name) * 1000 + 0.5) }
'

# A line for each message: FROM TO BYTES, and where it was received. It fails if a thread's calls
# overlap, if a message arrives before it leaves, or if either end lies outside a call.
list_messages() {
    awk "$FIELDS"'
        function call_at(thread, time,    i) {
            for (i = 1; i <= calls[thread]; i++)
                if (began[thread, i] <= time && time <= ended[thread, i]) return place[thread, i]
            print "outside any call: " $0
            exit 1
        }
        /"ph":"X"/ {
            thread = field("tid"); i = ++calls[thread]
            began[thread, i] = nanoseconds("ts")
            ended[thread, i] = began[thread, i] + nanoseconds("dur")
            place[thread, i] = field("location")
            if (began[thread, i] < ended[thread, i - 1] + 0) { print "overlap: " $0; exit 1 }
        }
        /"ph":"s"/ {
            from = field("pid") - 1; bytes = field("bytes"); sent = nanoseconds("ts")
            call_at(field("tid"), sent)
        }
        /"ph":"f"/ {
            if (nanoseconds("ts") < sent) { print "backwards: " $0; exit 1 }
            print from, field("pid") - 1, bytes, call_at(field("tid"), nanoseconds("ts"))
        }' run.json >messages || fail "$(tail -n 1 messages)"
}

expect_message_count() {
    list_messages
    expect_equal "$(wc -l <messages) messages" "$1 messages"
}

expect_unfinished() { # "RANK CALL LOCATION"...
    awk "$FIELDS"'/"unfinished"/ { print field("pid") - 1, field("name"), field("location") }' \
        run.json >unfinished
    expect_lines unfinished "$@"
}

finalize_at() {
    line_with 'MPI_Finalize();' "$SOURCE_DIR/tests/diagnose/scenes.h"
}
