# Turns the tables that bench/compare prints into an SVG: a panel for each, a dot for each speed-up.
BEGIN {
    FS = " *\\| *"
    LEFT = 100; TOP = 62; PANEL = 190; GAP = 16; LINE = 16
    LOWEST = 0.25; HIGHEST = 16
}

$2 ~ / ranks, / {
    split($2, words, " ")
    titles[++panels] = words[1] " ranks"
    next
}

NF > 4 && $(NF - 1) + 0 > 0 {
    if (!($2 in line_of))
        names[line_of[$2] = ++lines] = $2
    speed_up = $(NF - 1) + 0
    # Larger messages get larger dots. The colours stay apart for the colour-blind.
    dots = dots sprintf("<circle cx='%.1f' cy='%d' r='%.1f' fill='%s' fill-opacity='0.6'/>\n",
        x_of(panels, speed_up), y_of(line_of[$2]), 2 + log($3 > 8 ? $3 / 8 : 1) / 3.5,
        speed_up < 1 ? "#d55e00" : "#0072b2")
}

function x_of(panel, value) {
    value = value < LOWEST ? LOWEST : value > HIGHEST ? HIGHEST : value
    return LEFT + (panel - 1) * (PANEL + GAP) + PANEL * log(value / LOWEST) / log(HIGHEST / LOWEST)
}

function y_of(line) {
    return TOP + (line - 1) * LINE
}

function label(x, y, anchor, text) {
    printf "<text x='%.1f' y='%d' text-anchor='%s'>%s</text>\n", x, y, anchor, text
}

END {
    bottom = y_of(lines + 1)
    printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='11'>\n",
        x_of(panels, HIGHEST) + GAP, bottom + LINE
    print "<rect width='100%' height='100%' fill='white'/>"
    label(LEFT, 18, "start", "Speed-up over the fastest other MPI. Orange is slower; a larger dot is a larger message.")
    for (line = 1; line <= lines; line++)
        label(LEFT - 10, y_of(line) + 4, "end", names[line])
    for (panel = 1; panel <= panels; panel++) {
        label(x_of(panel, 2), TOP - 20, "middle", titles[panel])
        for (value = LOWEST; value <= HIGHEST; value *= 2) {
            printf "<path d='M%.1f %dV%d' stroke='%s'/>\n", x_of(panel, value), TOP - 10, bottom - 6,
                value == 1 ? "black" : "#ddd"
            if (value > LOWEST)
                label(x_of(panel, value), bottom + 6, "middle", value (value == HIGHEST ? "+" : ""))
        }
    }
    printf "%s</svg>\n", dots
}
