package io.evenkeel.cli.startup;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Takes the names of local variables, and the generic types of methods, out of classes. A JVM keeps megabytes of them,
 * which only a debugger or a compiler needs.
 */
final class DebugInfo {
    private DebugInfo() {}

    /** Passes over those of the classes that are not in the jar. */
    static void strip(Path jar, List<String> classes) throws IOException {
        try (FileSystem entries = FileSystems.newFileSystem(jar)) {
            for (String name : classes) {
                Path entry = entries.getPath(name + ".class");
                if (Files.exists(entry)) {
                    Files.write(entry, without(Files.readAllBytes(entry)));
                }
            }
        }
    }

    private static byte[] without(byte[] compiled) {
        ClassWriter stripped = new ClassWriter(0);
        ClassVisitor filter = new ClassVisitor(Opcodes.ASM9, stripped) {
            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String type, @Nullable String generic, String @Nullable [] thrown) {
                return new MethodVisitor(api, super.visitMethod(access, name, type, null, thrown)) {
                    @Override
                    public void visitLocalVariable(
                            String local, String of, @Nullable String genericOf, Label from, Label to, int slot) {}
                };
            }
        };
        new ClassReader(compiled).accept(filter, 0);
        return stripped.toByteArray();
    }
}
