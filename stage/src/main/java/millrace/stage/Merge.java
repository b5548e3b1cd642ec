package millrace.stage;

import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** The items of several runs, each of which is in order, in that order. */
final class Merge<T> implements Iterator<T> {
    private record Head<T>(T item, Iterator<T> rest) {}

    private final Queue<Head<T>> heads;

    Merge(List<Iterator<T>> runs, Comparator<T> order) {
        this.heads = new PriorityQueue<>(Comparator.comparing(Head<T>::item, order));
        runs.forEach(this::advance);
    }

    @Override
    public boolean hasNext() {
        return !heads.isEmpty();
    }

    @Override
    public T next() {
        Head<T> head = heads.remove();
        advance(head.rest());
        return head.item();
    }

    private void advance(Iterator<T> run) {
        if (run.hasNext()) {
            heads.add(new Head<>(run.next(), run));
        }
    }
}
