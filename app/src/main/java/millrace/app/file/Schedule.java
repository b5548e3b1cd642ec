package millrace.app.file;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import millrace.engine.setup.Conduct;

/** The times of a cron expression. One that passes during a refresh is left out. */
record Schedule(ExecutionTime times, ZoneId zone) implements Conduct.Timetable {
    private static final int CRONTAB_FIELDS = 5;

    /** Throws an {@link IllegalArgumentException} that says what is wrong. */
    static Conduct.Timetable parse(String text, ZoneId zone) {
        CronType dialect = text.split("\\s+").length == CRONTAB_FIELDS ? CronType.UNIX : CronType.SPRING53;
        Schedule schedule;
        boolean comes;
        try {
            schedule = new Schedule(
                    ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(dialect))
                            .parse(text)
                            .validate()),
                    zone);
            comes = schedule.times.nextExecution(ZonedDateTime.now(zone)).isPresent();
        } catch (RuntimeException e) {
            // The library has failures of several kinds for a wrong field.
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        if (!comes) {
            throw new IllegalArgumentException("no such time ever comes");
        }
        return schedule;
    }

    @Override
    public Instant first(Instant now) {
        return times.nextExecution(now.truncatedTo(ChronoUnit.SECONDS).atZone(zone))
                .orElseThrow()
                .toInstant();
    }

    @Override
    public Instant next(Instant began, Instant ended) {
        return first(ended);
    }
}
