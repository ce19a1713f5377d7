package io.evenkeel.cli.watchdog;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Finds programs, and starts them out of reach of a terminal's Ctrl-C and Ctrl-Z. */
public final class Programs {
    private static final String PERL_SETSID =
            "POSIX::setsid() > 0 or die \"setsid: $!\\n\"; exec { $ARGV[0] } @ARGV; warn \"$ARGV[0]: $!\\n\"; exit 127";

    private Programs() {}

    /** The file that a shell would run for this name. */
    public static Optional<File> find(String name) {
        if (name.contains("/")) {
            return Optional.of(new File(name)).filter(Programs::isProgram);
        }
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "/usr/bin:/bin");
        for (String directory : path.split(":", -1)) {
            File file = new File(directory.isEmpty() ? "." : directory, name);
            if (isProgram(file)) {
                return Optional.of(file);
            }
        }
        return Optional.empty();
    }

    /**
     * The command, run as the first process of a new session and process group, under the pid that Java reports. The
     * one way that POSIX gives, a shell's job control, needs a terminal in many shells.
     */
    public static ProcessBuilder inOwnSession(List<String> command) throws IOException {
        List<String> words = new ArrayList<>();
        Optional<File> setsid = find("setsid");
        if (setsid.isPresent()) {
            words.add(setsid.get().getPath());
        } else {
            File perl = find("perl")
                    .orElseThrow(() -> new IOException("it needs setsid or perl on the PATH, to make a process group"));
            words.addAll(List.of(perl.getPath(), "-MPOSIX", "-e", PERL_SETSID, "--"));
        }
        words.addAll(command);
        return new ProcessBuilder(words);
    }

    private static boolean isProgram(File file) {
        return file.isFile() && file.canExecute();
    }
}
