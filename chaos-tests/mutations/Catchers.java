import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.ArrayList;
import java.util.List;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs test classes in order until one has failures, and prints each with the first line of its message. */
public final class Catchers implements TestExecutionListener {
    private static final int CAUGHT = 3;

    private final List<String> failures = new ArrayList<>();

    public static void main(String[] classes) {
        Catchers catchers = new Catchers();
        for (String name : classes) {
            LauncherFactory.create()
                    .execute(LauncherDiscoveryRequestBuilder.request().selectors(selectClass(name)).build(), catchers);
            if (!catchers.failures.isEmpty()) {
                catchers.failures.stream().sorted().forEach(System.out::println);
                System.exit(CAUGHT);
            }
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        result.getThrowable().ifPresent(failure -> {
            MethodSource source = (MethodSource) test.getSource().orElseThrow();
            String why = String.valueOf(failure.getMessage()).strip().lines().findFirst().orElse("");
            failures.add(source.getJavaClass().getSimpleName() + "." + source.getMethodName() + ": " + why);
        });
    }
}
