package io.evenkeel.cli.terminal;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** SIGHUP, which log rotation and deployment tools send to mean "reload", and on which the JVM would shut down. */
public final class HangUpSignal {
    private HangUpSignal() {}

    /** From a terminal the signal means that the window has closed, so there it goes on stopping the node. */
    @SuppressWarnings("SystemConsoleNull") // It is null with no terminal on every long-term release.
    public static void surviveUnlessInTerminal() {
        if (System.console() != null) {
            return;
        }
        InvocationHandler tell = (proxy, method, arguments) -> {
            System.err.println(
                    "evenkeel: SIGHUP changes nothing: certificates reload by themselves, and settings need a restart");
            return null;
        };
        // A handler, since the command of `run` would inherit an ignored signal. By reflection, since javac's warning
        // against the JDK's only API for signals cannot be suppressed.
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object handling =
                    Proxy.newProxyInstance(HangUpSignal.class.getClassLoader(), new Class<?>[] {handler}, tell);
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance("HUP"), handling);
        } catch (InvocationTargetException noSuchSignal) {
            // Windows, or -Xrs.
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JDK lacks the module jdk.unsupported", e);
        }
    }
}
