# Turns lines of "NAME ROW SIZE MICROSECONDS" into a Markdown table of best times.
NF == 4 && $4 + 0 > 0 {
    key = $2 " | " ($3 ? $3 : "")
    if (!(key in seen))
        keys[seen[key] = ++rows] = key
    if (!((key, $1) in best) || $4 + 0 < best[key, $1])
        best[key, $1] = $4 + 0
}

function shown(time) {
    return time >= 100 ? sprintf("%.0f", time) : sprintf("%.3g", time)
}

END {
    count = split(names, name, " ")
    heading = "| " ranks " ranks, µs | bytes |"
    rule = "|---|--:|--:|"
    for (i = 1; i <= count; i++) {
        heading = heading " " name[i] " |"
        rule = rule "--:|"
    }
    print heading " speed-up |\n" rule

    for (row = 1; row <= rows; row++) {
        key = keys[row]
        line = "| " key " |"
        rival = 0
        for (i = 1; i <= count; i++) {
            time = (key, name[i]) in best ? best[key, name[i]] : 0
            line = line " " (time ? shown(time) : "-") " |"
            if (i > 1 && time && (!rival || time < rival))
                rival = time
            if (i > 1 && time && (key, name[1]) in best) {
                logs_over[i] += log(time / best[key, name[1]])
                rows_of[i]++
            }
        }
        if (rival && (key, name[1]) in best) {
            ratio = rival / best[key, name[1]]
            line = line sprintf(" %.2f", ratio)
            logs += log(ratio)
            compared++
            slower += ratio < 1
        }
        print line " |"
    }
    if (!compared)
        exit
    printf "\nGeometric mean of the speed-up over the best other: %.2f. Slower on %d of %d rows.\n",
        exp(logs / compared), slower, compared
    for (i = 2; i <= count; i++)
        if (rows_of[i])
            printf "Over %s: %.2f, on %d rows.\n", name[i], exp(logs_over[i] / rows_of[i]), rows_of[i]
    print ""
}
