package io.evenkeel.benchmarks.app;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** What the benchmark tells a candidate. Each program obeys those that apply to it. */
public enum Order {
    /** Stand for election, and say {@code READY} once able to win. */
    STAND,
    RESIGN,
    /** From now on, run the job while leading. */
    WORK,
    /** Fill the heap, say {@code READY}, and keep the collector busy. */
    CHURN,
    /** For a program that holds no election of its own. */
    LEAD;

    interface Obedience {
        void obey(Order order) throws Exception;
    }

    static void obeyAll(Obedience program) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            program.obey(valueOf(line));
        }
    }
}
