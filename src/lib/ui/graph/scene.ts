import cytoscape, { type Core, type NodeCollection, type NodeSingular } from 'cytoscape';
import type { Graph } from '../../features/views/graph-types';
import { elementsOf } from './elements';
import { placeLabels } from './labels';
import { Layout } from './layout';
import { stylesheet } from './style';

export interface SceneEvents {
  /** Null for the background. */
  select(id: number | null): void;
  open(cluster: string): void;
  toggleFragments(document: number): void;
}

const MOVE_MS = 280;
const LABELS_MS = 120;
/** Names reach further to the sides than up and down. */
const PADDING = { x: 84, y: 44 };
const MAX_FIT_ZOOM = 1.15;

/** The canvas. It is told what to show, and changes only what differs from what it shows. */
export class Scene {
  readonly #cy: Core;
  #layout = new Layout();
  #graph: Graph | undefined;
  #marks: { chosen?: number; hits: number[] } = { hits: [] };
  /** Until the user moves the view, it keeps everything in sight. */
  #following = true;
  #labelTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly container: HTMLElement,
    events: SceneEvents,
    /** What floats over the canvas. */
    private readonly overlays: () => Element[],
  ) {
    const cy = (this.#cy = cytoscape({
      container,
      style: stylesheet(container),
      minZoom: 0.05,
      maxZoom: 3,
      boxSelectionEnabled: false,
      autounselectify: true,
    }));
    const onNode = (names: string, selector: string, act: (node: NodeSingular) => unknown): void =>
      void cy.on(names, selector, ({ target }) => act(target as NodeSingular));
    cy.on('tap', ({ target }) => target === cy && events.select(null));
    onNode('tap', '.memory', (node) => events.select(Number(node.id())));
    onNode('tap', '.cluster', (node) => events.open(node.id()));
    onNode('dbltap', '.document', (node) => events.toggleFragments(Number(node.id())));
    onNode('dragfree', '.memory', (node) => this.#layout.move(node.id(), node.position()));
    onNode('mouseover', 'node', (node) => {
      node.addClass(node.hasClass('memory') ? 'hover named' : 'hover');
      container.style.cursor = 'pointer';
    });
    onNode('mouseout', 'node', (node) => {
      node.removeClass('hover');
      container.style.cursor = '';
    });
    cy.on('dragpan scrollzoom pinchzoom', () => (this.#following = false));
    cy.on('resize', () => this.#aim(false));
    cy.on('viewport resize mouseout dragfree', () => this.relabel());
    cy.on('mouseover', '.cluster', () => this.relabel());
    void document.fonts.ready.then(() => this.relabel());
  }

  /** With `afresh`, as after a change of filters, the old places are forgotten. */
  show(graph: Graph, afresh: boolean): void {
    const cy = this.#cy;
    const moved = afresh || graph.path.join() !== this.#graph?.path.join();
    const first = cy.nodes().empty();
    if (afresh) this.#layout = new Layout(cy.height() > cy.width());
    this.#graph = graph;
    const elements = elementsOf(graph, this.#layout.place(graph));
    const ids = new Set(elements.map(({ data }) => data.id));
    cy.batch(() => {
      cy.elements()
        .filter((element) => !ids.has(element.id()))
        .remove();
      for (const { data, position, classes } of elements) {
        const held = cy.getElementById(data.id);
        if (held.empty())
          cy.add({
            data: { label: '', font: 11, halo: 2, girth: data.size as number, ...data },
            position,
            classes,
          });
        else if (position) held.data({ girth: data.size as number, ...data }).classes(classes);
        else held.data('width', data.width);
        if (position && !held.grabbed()) held.position(position);
      }
      cy.nodes('.cluster').panify();
    });
    this.#paint();
    if (moved) this.#following = true;
    if (moved || first || this.#strays()) this.#aim(!first);
  }

  /** Sets a memory and its neighbourhood, or the hits of a search, off from the rest. */
  mark(chosen: number | undefined, hits: number[]): void {
    if (JSON.stringify({ chosen, hits }) === JSON.stringify(this.#marks)) return;
    this.#marks = { chosen, hits };
    this.#following = true;
    this.#paint();
    this.#aim(true);
  }

  fit(): void {
    this.#following = true;
    this.#frame(this.#innermost(), true);
  }

  zoom(factor: number): void {
    const cy = this.#cy;
    this.#following = false;
    cy.zoom({
      level: cy.zoom() * factor,
      renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 },
    });
  }

  /** While the view moves, names keep up with it a few times a second. */
  relabel(): void {
    this.#labelTimer ??= setTimeout(() => {
      this.#labelTimer = undefined;
      if (!this.#cy.destroyed()) this.#label();
    }, LABELS_MS);
  }

  restyle(): void {
    this.#cy.style(stylesheet(this.container));
  }

  destroy(): void {
    clearTimeout(this.#labelTimer);
    this.#cy.destroy();
  }

  #paint(): void {
    const cy = this.#cy;
    const { chosen, hits } = this.#marks;
    const node = cy.getElementById(String(chosen));
    const found = cy.nodes().filter((n) => n.hasClass('found') || hits.includes(Number(n.id())));
    cy.batch(() => {
      cy.elements().removeClass('chosen near hit faded');
      node.addClass('chosen').closedNeighborhood().addClass('near');
      found.addClass('hit');
      if (node.nonempty() || found.nonempty())
        cy.elements().not('.near, .hit, .open').addClass('faded');
    });
    this.#label();
  }

  #label(): void {
    const { x, y } = this.container.getBoundingClientRect();
    const covered = this.overlays().map((overlay) => {
      const { left, right, top, bottom } = overlay.getBoundingClientRect();
      return { x1: left - x, x2: right - x, y1: top - y, y2: bottom - y };
    });
    placeLabels(this.#cy, covered);
  }

  #innermost(): NodeCollection {
    const open = this.#graph?.path.at(-1);
    return open ? this.#cy.getElementById(open) : this.#cy.nodes();
  }

  /** Whether a memory has arrived outside the view. */
  #strays(): boolean {
    if (this.#marks.chosen || this.#marks.hits.length > 0) return false;
    const [box, view] = [
      this.#innermost().boundingBox({ includeLabels: false }),
      this.#cy.extent(),
    ];
    return box.x1 < view.x1 || box.x2 > view.x2 || box.y1 < view.y1 || box.y2 > view.y2;
  }

  #aim(animated: boolean): void {
    if (!this.#following) return;
    const { chosen, hits } = this.#marks;
    const centre = this.#cy.getElementById(String(chosen ?? hits[0]));
    if (centre.empty()) return this.#frame(this.#innermost(), animated);
    this.#frame(centre.closedNeighborhood('.memory'), animated, centre.position());
  }

  #frame(elements: NodeCollection, animated: boolean, centre?: { x: number; y: number }): void {
    const cy = this.#cy;
    if (elements.empty()) return;
    const box = elements.boundingBox({ includeLabels: false });
    const { x, y } = centre ?? { x: (box.x1 + box.x2) / 2, y: (box.y1 + box.y2) / 2 };
    const room = (size: number, padding: number, reach: number): number =>
      Math.max(40, size / 2 - Math.min(padding, size / 10)) / reach;
    const zoom = Math.min(
      centre ? 1.1 : MAX_FIT_ZOOM,
      room(cy.width(), PADDING.x, Math.max(x - box.x1, box.x2 - x)),
      room(cy.height(), PADDING.y, Math.max(y - box.y1, box.y2 - y)),
    );
    const view = { zoom, pan: { x: cy.width() / 2 - zoom * x, y: cy.height() / 2 - zoom * y } };
    cy.stop(true);
    if (animated && !matchMedia('(prefers-reduced-motion)').matches)
      cy.animate(view, { duration: MOVE_MS, easing: 'ease-out-cubic' });
    else {
      cy.viewport(view);
      this.#label();
    }
  }
}
