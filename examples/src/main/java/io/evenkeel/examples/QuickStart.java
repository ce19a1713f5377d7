package io.evenkeel.examples;

import io.evenkeel.Evenkeel;
import java.nio.file.Path;

/** The least that embeds a node. Takes an id, a member list and a data directory, and runs until it is stopped. */
public final class QuickStart {
    private QuickStart() {}

    public static void main(String[] args) throws InterruptedException {
        if (args.length != 3) {
            throw new IllegalArgumentException("give an id, a member list and a data directory");
        }
        String id = args[0];
        String members = args[1];
        Path dataDir = Path.of(args[2]);

        Evenkeel node = Evenkeel.builder()
                .id(id) // "n1"
                .members(members) // "n1=127.0.0.1:7400,n2=127.0.0.1:7410,n3=127.0.0.1:7420"
                .dataDir(dataDir)
                .whileLeader(
                        leadership -> { // on its own thread, which is interrupted when it is time to stop
                            while (leadership.isValid()) {
                                System.out.println("Leading with token " + leadership.token());
                                Thread.sleep(1_000);
                            }
                        })
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(node::close)); // close() hands over first

        Thread.currentThread().join();
    }
}
