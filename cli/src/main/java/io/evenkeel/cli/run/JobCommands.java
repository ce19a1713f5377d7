package io.evenkeel.cli.run;

import io.evenkeel.internal.config.JobList;
import io.evenkeel.state.job.Jobs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** Which command {@code run} has for which job: {@code --job a,b -- ONE… --job c -- OTHER…}. */
final class JobCommands {
    /** Each has a JVM for its watchdog. */
    private static final int MAX_COMMANDS = 100;

    private static final String JOB = "--job";

    record JobCommand(OptionalDouble priority, List<String> words) {}

    private JobCommands() {}

    /**
     * @param flagged the values of the {@code --job} options before the first command
     * @param words all that follows those options
     * @param listed the setting {@code jobs}
     */
    static Map<String, JobCommand> read(List<String> flagged, List<String> words, Map<String, OptionalDouble> listed) {
        Map<String, JobCommand> commands = new LinkedHashMap<>();
        if (flagged.isEmpty()) {
            add(commands, listed.isEmpty() ? Map.of(Jobs.DEFAULT, OptionalDouble.empty()) : listed, words);
            return commands;
        }
        List<String> names = flagged;
        int start = 0;
        for (int at = 0; at < words.size(); at++) {
            List<String> next = new ArrayList<>();
            int end = readJobOptions(words, at, next);
            if (!next.isEmpty() && end < words.size() && words.get(end).equals("--")) {
                add(commands, JobList.parse(String.join(",", names)), words.subList(start, at));
                names = next;
                start = end + 1;
                at = end;
            }
        }
        add(commands, JobList.parse(String.join(",", names)), words.subList(start, words.size()));
        for (String name : listed.keySet()) {
            if (!commands.containsKey(name)) {
                throw new IllegalArgumentException("the setting jobs lists '" + name
                        + "', which has no command; take it out, or add --job " + name + " -- COMMAND");
            }
        }
        return commands;
    }

    /** Collects the values of the {@code --job} options that begin there, and returns where those end. */
    private static int readJobOptions(List<String> words, int from, List<String> values) {
        int at = from;
        for (; at < words.size(); at++) {
            if (words.get(at).startsWith(JOB + "=")) {
                values.add(words.get(at).substring(JOB.length() + 1));
            } else if (words.get(at).equals(JOB) && at + 1 < words.size()) {
                values.add(words.get(++at));
            } else {
                break;
            }
        }
        return at;
    }

    private static void add(Map<String, JobCommand> commands, Map<String, OptionalDouble> jobs, List<String> words) {
        jobs.forEach((name, priority) -> {
            if (words.isEmpty()) {
                throw new IllegalArgumentException("the job '" + name + "' has no command after its --");
            }
            if (commands.put(name, new JobCommand(priority, List.copyOf(words))) != null) {
                throw new IllegalArgumentException("the job '" + name + "' has two commands");
            }
        });
        if (commands.size() > MAX_COMMANDS) {
            throw new IllegalArgumentException("run takes at most " + MAX_COMMANDS
                    + " jobs, since each has a watchdog process; for more, use serve and Participate");
        }
    }
}
