# awk -f calls.awk mpi.h PAGE.mdoc: completes the page for a family of calls.
# The page names each of its headings in mpi.h on a line `.\" Calls: HEADING`. The calls under those
# take the place of its own name, and their prototypes follow its `.In mpi.h`.

function add_name(name) {
    names[heading] = names[heading] ".Nm " name " ,\n"
}

function add_call(declaration,    part, count, i, text) {
    gsub(/ +/, " ", declaration)
    gsub(/\* /, "*", declaration)
    sub(/^MPI_LITE_CALL\(/, "int, ", declaration)
    sub(/^MPI_LITE_DECLARE\(/, "", declaration)
    gsub(/[();]/, "", declaration)
    count = split(declaration, part, ", ")
    add_name(part[2])
    text = ".Ft " part[1] "\n.Fo " part[2] "\n"
    for (i = 3; i <= count; i++)
        text = text ".Fa \"" part[i] "\"\n"
    prototypes[heading] = prototypes[heading] text ".Fc\n"
}

NR == FNR {
    if ($0 == "" && previous ~ /^\/\* .* \*\/$/)
        heading = substr(previous, 4, length(previous) - 6)
    previous = $0
    if (/^#define MPI_[A-Z][a-z]/)
        add_name($2)
    if (declaration != "" || /^MPI_LITE_/)
        declaration = declaration $0
    if (declaration ~ /;$/) {
        add_call(declaration)
        declaration = ""
    }
    next
}

sub(/^\.\\" Calls: /, "") {
    page_names = page_names names[$0]
    page_prototypes = page_prototypes prototypes[$0]
    next
}

/^\.Nm MPI_/ {
    sub(/ ,\n$/, "", page_names)
    print page_names
    next
}

{ print }

$0 == ".In mpi.h" && !declared++ { printf "%s", page_prototypes }
