// Where the user's hand has put the sidebar's sliders, before the study has caught up.

/**
 * @typedef {object} Follower
 * @property {(ahead: Moves, gesture?: string) => boolean} moved
 * @property {(name: string) => void} [approached]
 */

export const hand = {
  /**
   * The values that no run has confirmed, or that are only shown: any of `trees`, `m` and `fraction`.
   * @type {() => Moves}
   */
  ahead: () => ({}),
  /**
   * Set by a picture that follows the sliders itself. `follower.moved(ahead, gesture)` returns true
   * if it does so for these values; the sliders then tell the study only when the hand stops.
   * `follower.approached?.(name)` is called when a slider is about to be used.
   * @type {Follower | null}
   */
  follower: null,
  /**
   * Move a slider as a hand would. Moves with the same `gesture` are undone as one.
   * @type {(name: string, value: number, gesture: string) => void}
   */
  move: () => {},
  /**
   * Show a number of trees that the study is never told of. Null shows the study's own again.
   * @type {(trees: number | null) => void}
   */
  showTrees: () => {},
};
