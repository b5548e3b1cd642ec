# Untested: this has never been built. In the unpacked package: docker build -t millrace .
# A JDK, since scripts are compiled at the start.
FROM eclipse-temurin:17-jdk
COPY bin /opt/millrace/bin
COPY lib /opt/millrace/lib
COPY drivers /opt/millrace/drivers
# The first start makes the class archive.
RUN useradd --system --uid 10001 --create-home --home-dir /var/lib/millrace millrace && /opt/millrace/bin/millrace --version
USER millrace
WORKDIR /var/lib/millrace
ENTRYPOINT ["/opt/millrace/bin/millrace"]
CMD ["run", "/etc/millrace"]
