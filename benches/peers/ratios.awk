# Reads lines of round,size,kernel,ms. Prints each of our kernels' time over each peer's in the same round: the median
# of the rounds, with the best and the worst.

function sort(values, count,    i, j, value) {
    for (i = 2; i <= count; i++) {
        value = values[i]
        for (j = i; j > 1 && values[j - 1] > value; j--) values[j] = values[j - 1]
        values[j] = value
    }
}

function print_row(size, kernel, peer,    round, ours, theirs, ratios, middle) {
    for (round = 1; round <= rounds; round++) {
        ours[round] = ms[round, size, kernel]
        theirs[round] = ms[round, size, peer]
        ratios[round] = ours[round] / theirs[round]
    }
    sort(ours, rounds)
    sort(theirs, rounds)
    sort(ratios, rounds)
    middle = int((rounds + 1) / 2)
    printf "%-13s%5d  %-6s%11.4f%11.4f%8.2f%7.2f%7.2f\n", kernel, size, peer, ours[middle], theirs[middle],
        ratios[middle], ratios[1], ratios[rounds]
}

{
    rounds = $1
    ms[$1, $2, $3] = $4 + 0
    if (!($2 in is_listed)) sizes[++size_count] = $2
    is_listed[$2] = 1
}

END {
    kernel_count = split("fused ocean-step ocean-update", kernels, " ")
    peer_count = split("VkFFT cuFFT", peers, " ")
    print "kernel        size  peer      ours ms    peer ms   ratio   best  worst"
    for (k = 1; k <= kernel_count; k++)
        for (p = 1; p <= peer_count; p++)
            for (s = 1; s <= size_count; s++)
                if ((1, sizes[s], kernels[k]) in ms && (1, sizes[s], peers[p]) in ms) print_row(sizes[s], kernels[k], peers[p])
}
