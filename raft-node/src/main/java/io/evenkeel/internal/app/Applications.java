package io.evenkeel.internal.app;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Several applications as one: any may veto, and a turn's work has stopped when all of theirs has. */
public final class Applications implements Application {
    private final List<Application> parts = new CopyOnWriteArrayList<>();

    public void add(Application part) {
        parts.add(part);
    }

    @Override
    public Duty begin(Tenure tenure) {
        return all(parts.stream().map(part -> part.begin(tenure)).toList());
    }

    @Override
    public String veto() {
        return parts.stream()
                .map(Application::veto)
                .filter(why -> !why.isEmpty())
                .findFirst()
                .orElse("");
    }

    @Override
    public void close() {
        parts.forEach(Application::close);
    }

    static Duty all(List<Duty> duties) {
        return new Duty() {
            @Override
            public CompletableFuture<?> drain() {
                return each(Duty::drain);
            }

            @Override
            public CompletableFuture<?> revoke() {
                return each(Duty::revoke);
            }

            private CompletableFuture<?> each(Function<Duty, CompletableFuture<?>> call) {
                return CompletableFuture.allOf(duties.stream().map(call).toArray(CompletableFuture<?>[]::new));
            }
        };
    }
}
