package io.evenkeel.cli.startup;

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

    static byte[] strip(byte[] compiled) {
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
