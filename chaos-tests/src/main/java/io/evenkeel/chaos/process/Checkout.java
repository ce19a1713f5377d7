package io.evenkeel.chaos.process;

import java.nio.file.Path;

/** Places in the source tree that these programs run from. */
public final class Checkout {
    private static final Path ROOT = Path.of(System.getProperty("evenkeel.root", "."));

    private Checkout() {}

    public static String launcher() {
        return ROOT.resolve("evenkeel").toAbsolutePath().toString();
    }

    /** Where a module's runs leave their files. */
    public static Path target(String module) {
        return ROOT.resolve(module).resolve("target");
    }
}
