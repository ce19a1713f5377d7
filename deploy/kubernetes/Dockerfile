# From the repository's root, after ./evenkeel --version has built the jar:
#   docker build --file deploy/kubernetes/Dockerfile --tag evenkeel:0.1.0 cli/target
FROM eclipse-temurin:17-jre

# Pods come and go, and their addresses with them. Left alone, the JVM would remember an answer for 30 s and the lack
# of one for 10 s, on top of the cluster's own DNS cache.
RUN printf 'networkaddress.cache.ttl=1\nnetworkaddress.cache.negative.ttl=1\n' > /opt/dns.security

COPY --chown=10001:10001 evenkeel.jar /opt/evenkeel.jar
USER 10001:10001
EXPOSE 7400 7401 7402
ENV MALLOC_ARENA_MAX=1
ENTRYPOINT ["java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", \
    "-XX:CICompilerCount=1", "-XX:C1MaxInlineSize=20", "-Xms16m", "-Xmn2m", "-XX:StringTableSize=16384", \
    "-Xmx128m", "-XX:+ExitOnOutOfMemoryError", \
    "-Djava.security.properties=/opt/dns.security", "-jar", "/opt/evenkeel.jar"]
CMD ["serve"]
